package main

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/statusportal/portal/domain/signature"
	"github.com/statusportal/portal/examples/signed/envelope"
)

// A role finds the verifier of a signer, if it may act in that role.
type role func(*signature.Service, signature.Identity) (signature.Verifier, error)

// only keeps a role to one identity.
func only(trusted signature.Identity, find role) role {
	return func(service *signature.Service, id signature.Identity) (signature.Verifier, error) {
		if !bytes.Equal(id, trusted) {
			return nil, errNotTrusted
		}
		return find(service, id)
	}
}

// An action answers a request whose signature is good.
type action func(context.Context, envelope.Envelope) (any, error)

// signedBy lets a request reach act once it has passed the gate and proved its signer.
func (n *notary) signedBy(find role, act action) http.Handler {
	return n.handle(func(r *http.Request, e envelope.Envelope, unproved claim) (any, error) {
		service := signature.NewService(n.provider, signature.NewDeserializer(unproved), unproved)
		verifier, err := find(service, e.Signer)
		if err != nil {
			return nil, err
		}
		if err := verifier.Verify(e.Message, e.Signature); err != nil {
			return nil, err
		}
		return act(r.Context(), e)
	})
}

// validate is a validator. It asks no gate, as every node must reach the same
// verdict on one message, whoever is throttled there.
func validate(_ *http.Request, e envelope.Envelope, unproved claim) (any, error) {
	verifier, err := signature.NewDeserializer(unproved).OwnerVerifier(e.Signer)
	if err != nil {
		return nil, err
	}
	return map[string]bool{"valid": verifier.Verify(e.Message, e.Signature) == nil}, nil
}

// handle opens a request for decide, and answers with what that returns.
func (n *notary) handle(decide func(*http.Request, envelope.Envelope, claim) (any, error)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		e, err := envelope.Open(r, time.Now())
		if err != nil {
			refuse(w, fmt.Errorf("%w: %w", errBadRequest, err))
			return
		}
		result, err := decide(r, e, claim{guard: n.guard, address: callerAddress(r)})
		if err == nil {
			err = n.answer(r.Context(), w, result)
		}
		if err != nil {
			refuse(w, err)
		}
	})
}
