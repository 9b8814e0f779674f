package signature_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/statusportal/portal/domain/signature"
	"github.com/statusportal/portal/domain/sigobserve"
)

func TestSignerPaths(t *testing.T) {
	routed, stray, pinned := newEd25519(), newP256(), newP256()
	var events eventLog
	provider := must(signature.NewProvider(signature.ProviderConfig{Observer: &events, CacheSize: 1, Routes: []signature.Route{
		{Source: broken{errors.New("offline")}, Types: []signature.Type{signature.TypeECDSAP256}},
		{Source: must(signature.NewKeyring(routed, stray)), Types: []signature.Type{signature.TypeEd25519, signature.TypeX509}},
	}}))
	wantErr(t, provider.RegisterSigner(bare(pinned), must(signature.NewSigner(pinned))), nil)
	events.take(t)

	for _, step := range []struct {
		id    signature.Identity
		path  sigobserve.Path
		cache sigobserve.CacheResult
	}{
		{bare(routed), "routed", "miss"},
		{bare(routed), "cache", "hit"},
		{bare(stray), "fallback", "miss"},
		{bare(routed), "routed", "miss"}, // evicted by the step before
		{certified(stray), "routed", "miss"},
		{bare(pinned), "cache", "hit"},
	} {
		signer := must(provider.GetSigner(t.Context(), step.id))
		want := sigobserve.Event{Op: "get_signer", Principal: step.id.Principal(), Role: "unknown", Outcome: "ok", Path: step.path, Cache: step.cache}
		events.want(t, want)

		signed := must(signer.Sign([]byte("m")))
		want.Op, want.Path, want.Cache = "sign", "", ""
		events.want(t, want)
		wantErr(t, must(signature.NewDeserializer(nil).OwnerVerifier(step.id)).Verify([]byte("m"), signed), nil)
	}
}

func TestStrangersAndSeveralIdentities(t *testing.T) {
	key, stranger := newEd25519(), bare(newEd25519())
	var events eventLog
	provider := must(signature.NewProvider(signature.ProviderConfig{
		Observer: &events, Routes: []signature.Route{{Source: must(signature.NewKeyring(key))}},
	}))

	if got := provider.AreMe(t.Context(), stranger, bare(key), nil); !slices.Equal(got, []bool{false, true, false}) {
		t.Errorf("AreMe = %v, want only the second", got)
	}
	events.want(t, sigobserve.Event{Op: "is_me", Role: "unknown", Outcome: "ok"})

	wantErr(t, errOf(provider.GetSigner(t.Context(), stranger)), signature.ErrNoSigner)
	events.want(t, sigobserve.Event{
		Op: "get_signer", Principal: stranger.Principal(), Role: "unknown", Outcome: "error",
		Path: "fallback", Cache: "miss", Err: signature.ErrNoSigner,
	})

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	wantErr(t, errOf(provider.GetSigner(ctx, stranger)), context.Canceled)
}

func TestForeignErrorsDoNotQuoteTheIdentity(t *testing.T) {
	id, cause := signature.Identity("alice"), errors.New("no token for alice")
	var events eventLog
	provider := must(signature.NewProvider(signature.ProviderConfig{Observer: &events, Routes: []signature.Route{{Source: broken{cause}}}}))
	wantConcealed := func(err error) {
		t.Helper()
		wantErr(t, err, cause)
		if strings.Contains(err.Error(), "alice") {
			t.Errorf("error %q quotes the identity", err)
		}
	}
	wantConcealedEvent := func() {
		t.Helper()
		e := events.take(t)
		wantConcealed(e.Err)
		if e.Outcome != sigobserve.OutcomeError {
			t.Errorf("outcome = %s, want error", e.Outcome)
		}
	}

	wantConcealed(errOf(provider.GetSigner(t.Context(), id)))
	wantConcealedEvent()
	if provider.IsMe(t.Context(), id) {
		t.Error("IsMe = true with a broken source")
	}
	wantConcealedEvent()

	wantErr(t, provider.RegisterSigner(id, broken{cause}), nil)
	signer := must(provider.GetSigner(t.Context(), id))
	events = nil
	wantConcealed(errOf(signer.Sign(nil)))
	wantConcealedEvent()
}
