package main

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"net/http"

	"github.com/statusportal/portal/domain/signature"
	"github.com/statusportal/portal/examples/signed/envelope"
)

// maxIdentities bounds the profiles and aliases, which strangers can add.
const maxIdentities = 10_000

// trustedKeys are nil for a role that nobody has.
type trustedKeys struct{ issuer, auditor signature.Identity }

// A notary gives signed receipts for signed requests.
type notary struct {
	guard    guard
	trusted  trustedKeys
	provider *signature.Provider
	// service charges an identity itself, so it is only for one that is proved.
	service  *signature.Service
	identity signature.Identity
}

func newNotary(g guard, trusted trustedKeys) (*notary, error) {
	provider, err := signature.NewProvider(signature.ProviderConfig{Observer: g, MaxIdentities: maxIdentities})
	if err != nil {
		return nil, err
	}
	service := signature.NewService(provider, signature.NewDeserializer(g), g)
	n := &notary{guard: g, trusted: trusted, provider: provider, service: service}
	n.identity, err = n.holdNewKey()
	return n, err
}

func (n *notary) routes() *http.ServeMux {
	owner := (*signature.Service).OwnerVerifier
	issuer := only(n.trusted.issuer, (*signature.Service).IssuerVerifier)
	auditor := only(n.trusted.auditor, (*signature.Service).AuditorVerifier)

	routes := http.NewServeMux()
	routes.Handle("POST /orders", n.signedBy(owner, receipt))
	routes.Handle("POST /profile", n.signedBy(owner, n.saveProfile))
	routes.Handle("POST /aliases", n.signedBy(owner, n.addAlias))
	routes.Handle("POST /vouchers", n.signedBy(issuer, receipt))
	routes.Handle("POST /audits", n.signedBy(auditor, n.audit))
	routes.Handle("POST /validate", n.handle(validate))
	return routes
}

func receipt(_ context.Context, e envelope.Envelope) (any, error) {
	sum := sha256.Sum256(e.Message)
	return map[string]string{"receipt": hex.EncodeToString(sum[:])}, nil
}

// saveProfile keeps the body as what an auditor may learn of the signer.
func (n *notary) saveProfile(ctx context.Context, e envelope.Envelope) (any, error) {
	if err := n.service.RegisterIdentityDescriptor(signature.Descriptor{Identity: e.Signer, AuditInfo: e.Body}); err != nil {
		return nil, err
	}
	return receipt(ctx, e)
}

// addAlias makes a key that the notary holds, and that only an auditor can trace to the signer.
func (n *notary) addAlias(_ context.Context, e envelope.Envelope) (any, error) {
	alias, err := n.holdNewKey()
	if err != nil {
		return nil, err
	}
	return map[string][]byte{"alias": alias}, n.service.Bind(e.Signer, alias)
}

// audit tells what is known of the key in the body.
func (n *notary) audit(ctx context.Context, e envelope.Envelope) (any, error) {
	subject, err := envelope.Decode(string(e.Body))
	if err != nil {
		return nil, fmt.Errorf("%w: the body %w", errBadRequest, err)
	}
	profile, err := n.service.GetAuditInfo(subject)
	if err != nil && !errors.Is(err, signature.ErrNoAuditInfo) {
		return nil, err
	}
	return map[string]any{"profile": string(profile), "heldHere": n.service.AreMe(ctx, subject)[0]}, nil
}

func (n *notary) holdNewKey() (signature.Identity, error) {
	id, signer, err := newSigner(signature.TypeEd25519)
	if err != nil {
		return nil, err
	}
	return id, n.service.RegisterSigner(id, signer)
}
