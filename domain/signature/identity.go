package signature

import (
	"bytes"
	"crypto"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/x509"

	"github.com/statusportal/portal/domain/sigobserve"
)

// MaxIdentitySize bounds, in bytes, what is parsed before the gate is asked.
const MaxIdentitySize = 16 << 10

// An Identity is a PKIX public key or an X.509 certificate, in DER. Other bytes
// can name a signer, such as a shared secret's, but never have a verifier.
type Identity []byte

// A Type is a kind of identity.
type Type string

// The types.
const (
	TypeEd25519   Type = "ed25519"
	TypeECDSAP256 Type = "ecdsa-p256"
	TypeX509      Type = "x509"
	// TypeOpaque is any identity that holds no key that this package can use.
	TypeOpaque Type = "opaque"
)

// NewIdentity returns the identity of an Ed25519 or ECDSA P-256 public key.
func NewIdentity(key crypto.PublicKey) (Identity, error) {
	if keyType(key) == TypeOpaque {
		return nil, ErrUnsupportedKey
	}
	der, err := x509.MarshalPKIXPublicKey(key)
	if err != nil {
		return nil, ErrUnsupportedKey
	}
	return der, nil
}

// Type returns the kind of identity that id is.
func (id Identity) Type() Type {
	parsed, err := id.parse()
	if err != nil {
		return TypeOpaque
	}
	return parsed.kind
}

// Principal returns the name of id in events and at the gate. A certificate has
// the principal of its public key: anyone can wrap one key in any number of
// certificates, and each would otherwise come with a fresh quota.
func (id Identity) Principal() string {
	if cert, err := id.certificate(); err == nil {
		return sigobserve.Principal(cert.RawSubjectPublicKeyInfo)
	}
	return sigobserve.Principal(id)
}

type parsedIdentity struct {
	kind Type
	key  crypto.PublicKey
}

// parse drops the errors of crypto/x509, some of which quote their input.
func (id Identity) parse() (parsedIdentity, error) {
	if err := id.checkSize(); err != nil {
		return parsedIdentity{}, err
	}
	if key, err := x509.ParsePKIXPublicKey(id); err == nil {
		return parsedIdentity{keyType(key), key}, checkKey(key, id)
	}
	cert, err := id.certificate()
	if err != nil {
		return parsedIdentity{}, err
	}
	return parsedIdentity{TypeX509, cert.PublicKey}, checkKey(cert.PublicKey, cert.RawSubjectPublicKeyInfo)
}

func (id Identity) certificate() (*x509.Certificate, error) {
	if err := id.checkSize(); err != nil {
		return nil, err
	}
	cert, err := x509.ParseCertificate(id)
	if err != nil {
		return nil, ErrMalformedIdentity
	}
	return cert, nil
}

func (id Identity) checkSize() error {
	if len(id) == 0 || len(id) > MaxIdentitySize {
		return ErrIdentitySize
	}
	return nil
}

// checkKey accepts only the one encoding of key. The parser ignores extra fields,
// which would give a key as many principals as its holder cared to make.
func checkKey(key crypto.PublicKey, encoded []byte) error {
	canonical, err := NewIdentity(key)
	if err != nil {
		return err
	}
	if !bytes.Equal(canonical, encoded) {
		return ErrMalformedIdentity
	}
	return nil
}

func keyType(key crypto.PublicKey) Type {
	switch key := key.(type) {
	case ed25519.PublicKey:
		if len(key) == ed25519.PublicKeySize {
			return TypeEd25519
		}
	case *ecdsa.PublicKey:
		if key.Curve == elliptic.P256() {
			return TypeECDSAP256
		}
	}
	return TypeOpaque
}
