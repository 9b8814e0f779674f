package auth

import (
	"context"
	"crypto/ed25519"

	"github.com/golang-jwt/jwt/v5"

	"github.com/statusportal/portal/domain/signature"
	"github.com/statusportal/portal/domain/sigobserve"
)

// A jwtKey signs and verifies the portal's JWTs through the signature service.
type jwtKey struct {
	identity signature.Identity
	service  *signature.Service
	verifier signature.Verifier
}

// newJWTKey reports signing to observer, but not verifying: that would charge
// each forgery to the portal's own key, which is the identity that it claims.
func newJWTKey(private ed25519.PrivateKey, observer sigobserve.Observer) (*jwtKey, error) {
	identity, err := signature.NewIdentity(private.Public())
	if err != nil {
		return nil, err
	}
	keyring, err := signature.NewKeyring(private)
	if err != nil {
		return nil, err
	}
	provider, err := signature.NewProvider(signature.ProviderConfig{
		Observer: observer,
		Routes:   []signature.Route{{Source: keyring, Types: []signature.Type{signature.TypeEd25519}}},
	})
	if err != nil {
		return nil, err
	}
	service := signature.NewService(provider, signature.NewDeserializer(nil), nil)
	verifier, err := service.IssuerVerifier(identity)
	if err != nil {
		return nil, err
	}
	return &jwtKey{identity: identity, service: service, verifier: verifier}, nil
}

func (k *jwtKey) sign(ctx context.Context, claims jwt.Claims) (string, error) {
	token := jwt.NewWithClaims(jwt.SigningMethodEdDSA, claims)
	content, err := token.SigningString()
	if err != nil {
		return "", err
	}
	signer, err := k.service.GetSigner(ctx, k.identity)
	if err != nil {
		return "", err
	}
	signed, err := signer.Sign([]byte(content))
	if err != nil {
		return "", err
	}
	return content + "." + token.EncodeSegment(signed), nil
}

// signed reports whether the three parts of a JWT bear this key's signature. Whatever
// algorithm the header names, the signature must be Ed25519.
func (k *jwtKey) signed(parts []string) bool {
	signed, err := jwt.NewParser().DecodeSegment(parts[2])
	return err == nil && k.verifier.Verify([]byte(parts[0]+"."+parts[1]), signed) == nil
}
