package sigobserve_test

import (
	"context"
	"crypto"
	"crypto/ed25519"
	"errors"
	"fmt"
	"io"
	"net"
	"testing"

	"github.com/statusportal/portal/domain/sigobserve"
)

type eventLog []sigobserve.Event

func (l *eventLog) Observe(e sigobserve.Event) { *l = append(*l, e) }

func (l *eventLog) wantOne(t *testing.T, op sigobserve.Op, outcome sigobserve.Outcome, err error) {
	t.Helper()
	if len(*l) != 1 {
		t.Fatalf("events = %+v, want one", *l)
	}
	got := (*l)[0]
	*l = nil
	want := sigobserve.Event{Op: op, Principal: "ab", Role: sigobserve.RoleOwner, Outcome: outcome, Duration: got.Duration, Err: err}
	if got != want {
		t.Errorf("event = %+v, want %+v", got, want)
	}
}

// A stub signs and verifies with a set result.
type stub struct{ err error }

func (s stub) Sign(message []byte) ([]byte, error) { return message, s.err }
func (s stub) Verify(_, _ []byte) error            { return s.err }

func TestOutcomes(t *testing.T) {
	const (
		ok        = sigobserve.OutcomeOK
		broke     = sigobserve.OutcomeError
		invalid   = sigobserve.OutcomeInvalid
		throttled = sigobserve.OutcomeThrottled
	)
	for name, tt := range map[string]struct {
		err          error
		sign, verify sigobserve.Outcome
	}{
		"success":             {nil, ok, ok},
		"a library's own":     {errors.New("no match"), broke, invalid},
		"marked as invalid":   {sigobserve.ErrInvalidSignature, invalid, invalid},
		"no verdict":          {fmt.Errorf("hsm: %w", sigobserve.ErrNoVerdict), broke, broke},
		"cancelled":           {context.Canceled, broke, broke},
		"deadline":            {context.DeadlineExceeded, broke, broke},
		"network":             {&net.OpError{Op: "read", Err: io.EOF}, broke, broke},
		"refusal":             {&sigobserve.ThrottledError{}, throttled, throttled},
		"refusal in disguise": {errors.Join(sigobserve.ErrInvalidSignature, &sigobserve.ThrottledError{}), throttled, throttled},
	} {
		t.Run(name, func(t *testing.T) {
			var events eventLog
			got, err := sigobserve.InstrumentSigner(stub{tt.err}, &events, "ab", sigobserve.RoleOwner).Sign([]byte("m"))
			if string(got) != "m" || !errors.Is(err, tt.err) {
				t.Errorf("Sign = %q, %v; want the signer's own result", got, err)
			}
			events.wantOne(t, sigobserve.OpSign, tt.sign, tt.err)

			err = sigobserve.InstrumentVerifier(stub{tt.err}, &events, "ab", sigobserve.RoleOwner).Verify(nil, nil)
			if !errors.Is(err, tt.err) {
				t.Errorf("Verify = %v, want %v", err, tt.err)
			}
			events.wantOne(t, sigobserve.OpVerify, tt.verify, tt.err)
		})
	}
}

type messageKey struct{ ed25519.PrivateKey }

func (k messageKey) SignMessage(rand io.Reader, message []byte, opts crypto.SignerOpts) ([]byte, error) {
	return k.Sign(rand, message, opts)
}

func TestInstrumentCryptoSigner(t *testing.T) {
	public, private, err := ed25519.GenerateKey(nil)
	if err != nil {
		t.Fatal(err)
	}
	for key, signsMessages := range map[crypto.Signer]bool{&private: false, &messageKey{private}: true} {
		var events eventLog
		wrapped := sigobserve.InstrumentCryptoSigner(key, &events, "ab", sigobserve.RoleOwner)
		if _, got := wrapped.(crypto.MessageSigner); got != signsMessages {
			t.Errorf("%T: wrapper is a MessageSigner = %t, want %t", key, got, signsMessages)
		}
		signature, err := crypto.SignMessage(wrapped, nil, []byte("m"), crypto.Hash(0))
		if err != nil || !public.Equal(wrapped.Public()) || !ed25519.Verify(public, []byte("m"), signature) {
			t.Errorf("%T: wrapper does not sign as its key (error %v)", key, err)
		}
		events.wantOne(t, sigobserve.OpSign, sigobserve.OutcomeOK, nil)
	}
}

func TestNothingAttachedMeansNoWrapper(t *testing.T) {
	if got := sigobserve.InstrumentSigner(stub{}, nil, "", ""); got != (stub{}) {
		t.Errorf("signer is wrapped in %T", got)
	}
	if got := sigobserve.InstrumentVerifier(stub{}, nil, "", ""); got != (stub{}) {
		t.Errorf("verifier is wrapped in %T", got)
	}
	key := &messageKey{}
	if got := sigobserve.InstrumentCryptoSigner(key, nil, "", ""); got != key {
		t.Errorf("key is wrapped in %T", got)
	}
}
