package signature_test

import (
	"context"
	"crypto"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"errors"
	"testing"
	"time"

	"github.com/statusportal/portal/domain/signature"
	"github.com/statusportal/portal/domain/sigobserve"
)

// must is for set-up that cannot fail unless the test itself is wrong.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newEd25519() crypto.Signer {
	seed := make([]byte, ed25519.SeedSize)
	must(rand.Read(seed))
	return ed25519.NewKeyFromSeed(seed)
}

func newP256() crypto.Signer { return must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader)) }

func bare(key crypto.Signer) signature.Identity { return must(signature.NewIdentity(key.Public())) }

// certified returns a certificate of key, with a new serial number each time.
func certified(key crypto.Signer) signature.Identity {
	template := &x509.Certificate{}
	return must(x509.CreateCertificate(rand.Reader, template, template, key.Public(), key))
}

func wantErr(t *testing.T, got, want error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Fatalf("error = %v, want %v", got, want)
	}
}

type eventLog []sigobserve.Event

func (l *eventLog) Observe(e sigobserve.Event) { *l = append(*l, e) }

// take returns the one event since the last call.
func (l *eventLog) take(t *testing.T) sigobserve.Event {
	t.Helper()
	events := *l
	*l = nil
	if len(events) != 1 {
		t.Fatalf("events = %+v, want exactly one", events)
	}
	return events[0]
}

// want checks the one event since the last call, apart from its duration.
func (l *eventLog) want(t *testing.T, want sigobserve.Event) {
	t.Helper()
	got := l.take(t)
	want.Duration = got.Duration
	if got != want {
		t.Errorf("event = %+v\nwant    %+v", got, want)
	}
}

type gate struct {
	refuse bool
	asked  []string
}

func (g *gate) Allow(principal string) error {
	g.asked = append(g.asked, principal)
	if g.refuse {
		return &sigobserve.ThrottledError{Level: sigobserve.LevelBlocked, RetryAfter: time.Minute}
	}
	return nil
}

// broken is a source and a signer that always fail.
type broken struct{ err error }

func (b broken) Sign([]byte) ([]byte, error) { return nil, b.err }

func (b broken) Signer(context.Context, signature.Identity) (signature.Signer, error) {
	return nil, b.err
}
