package signature

import "errors"

// The errors that calls wrap. No error's text holds any part of an identity.
var (
	ErrMalformedIdentity = errors.New("identity is not a canonical public key or certificate")
	ErrIdentitySize      = errors.New("identity is empty or too long")
	ErrAuditInfoSize     = errors.New("audit info is too long")
	ErrUnsupportedKey    = errors.New("key is neither Ed25519 nor ECDSA P-256")
	ErrNoSigner          = errors.New("no signer for the identity")
	ErrNoAuditInfo       = errors.New("no audit info for the identity")
	ErrAlreadyBound      = errors.New("identity is bound to another one")
	ErrRegistryFull      = errors.New("no room to register another identity")
)

// A concealedError carries an error from the application's code, whose text may
// quote an identity. The cause is left to [errors.Is] and [errors.As].
type concealedError struct {
	text  string
	cause error
}

func (e *concealedError) Error() string { return e.text }
func (e *concealedError) Unwrap() error { return e.cause }
