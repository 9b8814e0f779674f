package signature_test

import (
	"context"
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/statusportal/portal/domain/signature"
	"github.com/statusportal/portal/domain/sigobserve"
)

// operations is what the service has in common with the two layers under it.
type operations interface {
	OwnerVerifier(signature.Identity) (signature.Verifier, error)
	IssuerVerifier(signature.Identity) (signature.Verifier, error)
	AuditorVerifier(signature.Identity) (signature.Verifier, error)
	RegisterSigner(signature.Identity, signature.Signer) error
	RegisterIdentityDescriptor(signature.Descriptor) error
	GetAuditInfo(signature.Identity) ([]byte, error)
	Bind(longTerm, ephemeral signature.Identity) error
	GetSigner(context.Context, signature.Identity) (signature.Signer, error)
	IsMe(context.Context, signature.Identity) bool
	AreMe(context.Context, ...signature.Identity) []bool
}

type layers struct {
	*signature.Provider
	*signature.Deserializer
}

func newLayers(observer sigobserve.Observer) layers {
	return layers{must(signature.NewProvider(signature.ProviderConfig{Observer: observer})), signature.NewDeserializer(observer)}
}

func (l layers) behind(g sigobserve.Gate) *signature.Service {
	return signature.NewService(l.Provider, l.Deserializer, g)
}

func errOf[T any](_ T, err error) error { return err }

func errUnless(mine bool) error {
	if !mine {
		return signature.ErrNoSigner
	}
	return nil
}

func TestWhatIsGated(t *testing.T) {
	const unknown = sigobserve.RoleUnknown
	ctx, key := t.Context(), newEd25519()
	id, signer := bare(key), must(signature.NewSigner(key))
	descriptor := signature.Descriptor{Identity: id, Signer: signer, AuditInfo: []byte("info")}

	for _, tt := range []struct {
		op    sigobserve.Op
		role  sigobserve.Role
		gated bool
		call  func(operations) error
	}{
		{"owner_verifier", "owner", true, func(o operations) error { return errOf(o.OwnerVerifier(id)) }},
		{"issuer_verifier", "issuer", true, func(o operations) error { return errOf(o.IssuerVerifier(id)) }},
		{"register_signer", unknown, true, func(o operations) error { return o.RegisterSigner(id, signer) }},
		{"register_identity_descriptor", unknown, true, func(o operations) error { return o.RegisterIdentityDescriptor(descriptor) }},
		{"get_audit_info", unknown, true, func(o operations) error { return errOf(o.GetAuditInfo(id)) }},
		{"bind", unknown, true, func(o operations) error { return o.Bind(id, bare(newP256())) }},
		{"get_signer", unknown, false, func(o operations) error { return errOf(o.GetSigner(ctx, id)) }},
		{"auditor_verifier", "auditor", false, func(o operations) error { return errOf(o.AuditorVerifier(id)) }},
		{"is_me", unknown, false, func(o operations) error { return errUnless(o.IsMe(ctx, id)) }},
		{"is_me", unknown, false, func(o operations) error { return errUnless(o.AreMe(ctx, id)[0]) }},
	} {
		t.Run(string(tt.op), func(t *testing.T) {
			var events eventLog
			direct := newLayers(&events)
			wantErr(t, direct.RegisterIdentityDescriptor(descriptor), nil)
			events.take(t)
			check := func(o operations, outcome sigobserve.Outcome, metered bool) error {
				t.Helper()
				err := tt.call(o)
				e := events.take(t)
				if e.Op != tt.op || e.Role != tt.role || e.Principal != sigobserve.Principal(id) ||
					e.Outcome != outcome || e.Metered != metered || !errors.Is(err, e.Err) {
					t.Errorf("event = %+v after error %v, want %s with Metered %t", e, err, outcome, metered)
				}
				return err
			}

			var g gate
			wantErr(t, check(direct.behind(nil), sigobserve.OutcomeOK, false), nil)
			wantErr(t, check(direct.behind(&g), sigobserve.OutcomeOK, tt.gated), nil)

			g.refuse = true
			var asked []string
			if tt.gated {
				asked = []string{id.Principal(), id.Principal()}
				err := check(direct.behind(&g), sigobserve.OutcomeThrottled, false)
				wantErr(t, err, sigobserve.ErrSignatureThrottled)
				if refusal, ok := errors.AsType[*sigobserve.ThrottledError](err); !ok || refusal.RetryAfter != time.Minute {
					t.Errorf("error %v does not say to wait a minute", err)
				}
			} else {
				wantErr(t, check(direct.behind(&g), sigobserve.OutcomeOK, false), nil)
			}
			wantErr(t, check(direct, sigobserve.OutcomeOK, false), nil)
			if !slices.Equal(g.asked, asked) {
				t.Errorf("the gate was asked about %q, want %q", g.asked, asked)
			}
		})
	}
}

func TestRefusedCallsChangeNothingEvenUnobserved(t *testing.T) {
	key, ephemeral := newEd25519(), bare(newP256())
	id, signer := bare(key), must(signature.NewSigner(key))
	direct, g := newLayers(nil), &gate{refuse: true}
	service := direct.behind(g)

	wantErr(t, service.RegisterSigner(id, signer), sigobserve.ErrSignatureThrottled)
	wantErr(t, service.RegisterIdentityDescriptor(signature.Descriptor{Identity: id, Signer: signer}), sigobserve.ErrSignatureThrottled)
	wantErr(t, service.Bind(id, ephemeral), sigobserve.ErrSignatureThrottled)

	if _, bound := direct.LongTerm(ephemeral); bound || direct.IsMe(t.Context(), id) {
		t.Error("a refused call took effect")
	}
	if want := slices.Repeat([]string{id.Principal()}, 3); !slices.Equal(g.asked, want) {
		t.Errorf("the gate was asked about %q, want %q", g.asked, want)
	}
}

func TestValidatorJudgesABlockedIdentity(t *testing.T) {
	key, message := newP256(), []byte("pay 5")
	direct := newLayers(nil)
	wantErr(t, errOf(direct.behind(&gate{refuse: true}).OwnerVerifier(bare(key))), sigobserve.ErrSignatureThrottled)

	verifier := must(direct.OwnerVerifier(bare(key)))
	wantErr(t, verifier.Verify(message, must(must(signature.NewSigner(key)).Sign(message))), nil)
	wantErr(t, verifier.Verify(message, must(must(signature.NewSigner(newP256())).Sign(message))), sigobserve.ErrInvalidSignature)
}
