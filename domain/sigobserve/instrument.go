package sigobserve

import (
	"crypto"
	"io"
)

// A Signer signs messages with one key.
type Signer interface {
	// Sign returns the signature of message.
	Sign(message []byte) ([]byte, error)
}

// A Verifier checks the signatures of one key.
type Verifier interface {
	// Verify returns nil if signature is valid for message.
	Verify(message, signature []byte) error
}

// InstrumentSigner returns a signer that raises [OpSign] for each signature. With
// a nil observer it returns signer itself.
func InstrumentSigner(signer Signer, observer Observer, principal string, role Role) Signer {
	if observer == nil {
		return signer
	}
	return &observedSigner{signer, hook{observer, principal, role}}
}

// InstrumentVerifier returns a verifier that raises [OpVerify] for each check.
// With a nil observer it returns verifier itself.
//
// An error is [OutcomeInvalid] unless it is a refusal or a breakdown: one that
// wraps [ErrNoVerdict], a context's error, or a network or system error. The
// caller gets the error unchanged.
func InstrumentVerifier(verifier Verifier, observer Observer, principal string, role Role) Verifier {
	if observer == nil {
		return verifier
	}
	return &observedVerifier{verifier, hook{observer, principal, role}}
}

// InstrumentCryptoSigner is [InstrumentSigner] for a standard key, such as one
// given to crypto/tls or crypto/x509. A [crypto.MessageSigner] remains one.
func InstrumentCryptoSigner(key crypto.Signer, observer Observer, principal string, role Role) crypto.Signer {
	if observer == nil {
		return key
	}
	observed := observedKey{key, hook{observer, principal, role}}
	if _, ok := key.(crypto.MessageSigner); ok {
		return &observedMessageKey{observed}
	}
	return &observed
}

// A hook is what all the events of one wrapper share.
type hook struct {
	observer  Observer
	principal string
	role      Role
}

func (h *hook) sign(sign func() ([]byte, error)) ([]byte, error) {
	timer := StartTimer(h.observer)
	signature, err := sign()
	timer.Stop(&Event{Op: OpSign, Principal: h.principal, Role: h.role, Err: err})
	return signature, err
}

type observedSigner struct {
	signer Signer
	hook
}

func (s *observedSigner) Sign(message []byte) ([]byte, error) {
	return s.sign(func() ([]byte, error) { return s.signer.Sign(message) })
}

type observedVerifier struct {
	verifier Verifier
	hook
}

func (v *observedVerifier) Verify(message, signature []byte) error {
	timer := StartTimer(v.observer)
	err := v.verifier.Verify(message, signature)
	timer.Stop(&Event{Op: OpVerify, Principal: v.principal, Role: v.role, Outcome: verdictOf(err), Err: err})
	return err
}

type observedKey struct {
	key crypto.Signer
	hook
}

func (k *observedKey) Public() crypto.PublicKey { return k.key.Public() }

func (k *observedKey) Sign(rand io.Reader, digest []byte, opts crypto.SignerOpts) ([]byte, error) {
	return k.sign(func() ([]byte, error) { return k.key.Sign(rand, digest, opts) })
}

type observedMessageKey struct{ observedKey }

func (k *observedMessageKey) SignMessage(rand io.Reader, message []byte, opts crypto.SignerOpts) ([]byte, error) {
	return k.sign(func() ([]byte, error) { return crypto.SignMessage(k.key, rand, message, opts) })
}
