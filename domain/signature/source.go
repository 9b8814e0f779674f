package signature

import (
	"context"
	"crypto"
	"errors"
	"slices"

	"github.com/statusportal/portal/domain/sigobserve"
)

// A Source holds signers: a key file, a wallet or a hardware module.
type Source interface {
	// Signer returns the signer of id, or an error that wraps [ErrNoSigner].
	// It must be safe for concurrent use.
	Signer(ctx context.Context, id Identity) (Signer, error)
}

// A Route is a source and the types of identity for which it is asked first.
type Route struct {
	Source Source
	Types  []Type
}

// search asks the sources routed for the type of id, then all the others. A broken
// source does not hide a later one that has the signer.
func search(ctx context.Context, routes []Route, id Identity) (Signer, sigobserve.Path, error) {
	kind := id.Type()
	var failures []error
	for _, path := range [...]sigobserve.Path{sigobserve.PathRouted, sigobserve.PathFallback} {
		for _, route := range routes {
			if slices.Contains(route.Types, kind) != (path == sigobserve.PathRouted) {
				continue
			}
			if err := ctx.Err(); err != nil {
				return nil, path, err
			}
			signer, err := route.Source.Signer(ctx, id)
			if err == nil && signer != nil {
				return signer, path, nil
			}
			if err != nil && !errors.Is(err, ErrNoSigner) {
				failures = append(failures, err)
			}
		}
	}
	if len(failures) > 0 {
		return nil, sigobserve.PathFallback, &concealedError{"a signer source failed", errors.Join(failures...)}
	}
	return nil, sigobserve.PathFallback, ErrNoSigner
}

// A Keyring is a [Source] with a fixed set of keys. It answers for each public
// key, and for any certificate that holds one of them.
type Keyring struct {
	signers map[string]Signer // by principal
}

// NewKeyring returns a keyring of Ed25519 and ECDSA P-256 keys.
func NewKeyring(keys ...crypto.Signer) (*Keyring, error) {
	signers := make(map[string]Signer, len(keys))
	for _, key := range keys {
		id, err := NewIdentity(key.Public())
		if err != nil {
			return nil, err
		}
		if signers[id.Principal()], err = NewSigner(key); err != nil {
			return nil, err
		}
	}
	return &Keyring{signers: signers}, nil
}

// Signer implements [Source].
func (k *Keyring) Signer(_ context.Context, id Identity) (Signer, error) {
	signer, ok := k.signers[id.Principal()]
	if !ok {
		return nil, ErrNoSigner
	}
	return signer, nil
}
