package main

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"math"
	"net/http"
	"strconv"

	"github.com/statusportal/portal/domain/signature"
	"github.com/statusportal/portal/domain/sigobserve"
	"github.com/statusportal/portal/examples/signed/envelope"
)

var (
	errBadRequest = errors.New("bad request")
	errNotTrusted = errors.New("this key may not use this route")
)

// answer sends result as JSON, signed by the notary.
func (n *notary) answer(ctx context.Context, w http.ResponseWriter, result any) error {
	body, err := json.Marshal(result)
	if err != nil {
		return err
	}
	signer, err := n.service.GetSigner(ctx, n.identity)
	if err != nil {
		return err
	}
	if err := envelope.Seal(w.Header(), body, n.identity, signer); err != nil {
		return err
	}
	w.Header().Set("Content-Type", "application/json")
	_, _ = w.Write(body) // A caller that has gone cannot be told.
	return nil
}

func refuse(w http.ResponseWriter, err error) {
	// A refusal says nothing of the signature, so it must never become a 401.
	if refusal, ok := errors.AsType[*sigobserve.ThrottledError](err); ok {
		w.Header().Set("Retry-After", strconv.Itoa(int(math.Ceil(refusal.RetryAfter.Seconds()))))
		http.Error(w, "throttled: "+string(refusal.Level), http.StatusTooManyRequests)
		return
	}
	switch {
	case errors.Is(err, sigobserve.ErrInvalidSignature), errors.Is(err, signature.ErrMalformedIdentity),
		errors.Is(err, signature.ErrUnsupportedKey), errors.Is(err, signature.ErrIdentitySize):
		w.Header().Set("WWW-Authenticate", "Signature")
		http.Error(w, err.Error(), http.StatusUnauthorized)
	case errors.Is(err, errBadRequest):
		http.Error(w, err.Error(), http.StatusBadRequest)
	case errors.Is(err, errNotTrusted):
		http.Error(w, err.Error(), http.StatusForbidden)
	case errors.Is(err, signature.ErrRegistryFull):
		http.Error(w, err.Error(), http.StatusInsufficientStorage)
	default:
		slog.Error("a request failed", "error", err)
		http.Error(w, "internal error", http.StatusInternalServerError)
	}
}
