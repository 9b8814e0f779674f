package signature

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/sha256"

	"github.com/statusportal/portal/domain/sigobserve"
)

type (
	// A Signer signs messages with one key.
	Signer = sigobserve.Signer
	// A Verifier checks the signatures of one key. Those of this package reject a
	// signature with [sigobserve.ErrInvalidSignature].
	Verifier = sigobserve.Verifier
)

// NewSigner returns the signer of an Ed25519 or ECDSA P-256 key, which may live
// in hardware. ECDSA signs the message's SHA-256 and encodes the result in ASN.1.
func NewSigner(key crypto.Signer) (Signer, error) {
	switch keyType(key.Public()) {
	case TypeEd25519:
		return keySigner{key: key}, nil
	case TypeECDSAP256:
		return keySigner{key: key, hash: crypto.SHA256}, nil
	default:
		return nil, ErrUnsupportedKey
	}
}

type keySigner struct {
	key  crypto.Signer
	hash crypto.Hash // zero for Ed25519, which hashes the message itself
}

func (s keySigner) Sign(message []byte) ([]byte, error) {
	return crypto.SignMessage(s.key, rand.Reader, message, s.hash)
}

type keyVerifier struct{ key crypto.PublicKey }

func (v keyVerifier) Verify(message, signature []byte) error {
	var valid bool
	switch key := v.key.(type) {
	case ed25519.PublicKey:
		valid = ed25519.Verify(key, message, signature)
	case *ecdsa.PublicKey:
		digest := sha256.Sum256(message)
		valid = ecdsa.VerifyASN1(key, digest[:], signature)
	}
	if !valid {
		return sigobserve.ErrInvalidSignature
	}
	return nil
}
