package signature_test

import (
	"bytes"
	"crypto"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"testing"

	"github.com/statusportal/portal/domain/signature"
	"github.com/statusportal/portal/domain/sigobserve"
)

func TestRealAndForgedSignatures(t *testing.T) {
	for name, tt := range map[string]struct {
		newKey   func() crypto.Signer
		identify func(crypto.Signer) signature.Identity
		kind     signature.Type
	}{
		"Ed25519 key":         {newEd25519, bare, signature.TypeEd25519},
		"Ed25519 certificate": {newEd25519, certified, signature.TypeX509},
		"P-256 key":           {newP256, bare, signature.TypeECDSAP256},
		"P-256 certificate":   {newP256, certified, signature.TypeX509},
	} {
		t.Run(name, func(t *testing.T) {
			key, message := tt.newKey(), []byte("pay 5")
			id, signer := tt.identify(key), must(signature.NewSigner(key))
			if got := id.Type(); got != tt.kind {
				t.Errorf("Type = %s, want %s", got, tt.kind)
			}
			var events eventLog
			verifier := must(signature.NewDeserializer(&events).IssuerVerifier(id))
			events.take(t)

			genuine := must(signer.Sign(message))
			wantErr(t, verifier.Verify(message, genuine), nil)
			want := sigobserve.Event{
				Op: sigobserve.OpVerify, Principal: sigobserve.Principal(bare(key)),
				Role: sigobserve.RoleIssuer, Outcome: sigobserve.OutcomeOK,
			}
			events.want(t, want)

			want.Outcome, want.Err = sigobserve.OutcomeInvalid, sigobserve.ErrInvalidSignature
			for _, forged := range [][]byte{
				must(must(signature.NewSigner(tt.newKey())).Sign(message)),
				must(signer.Sign([]byte("pay 500"))),
				genuine[:len(genuine)-1],
				nil,
			} {
				wantErr(t, verifier.Verify(message, forged), sigobserve.ErrInvalidSignature)
				events.want(t, want)
			}
		})
	}
}

func TestCertificatesOfOneKeyShareItsPrincipal(t *testing.T) {
	key := newP256()
	first, second := certified(key), certified(key)
	if bytes.Equal(first, second) {
		t.Fatal("the certificates are the same")
	}
	if want := sigobserve.Principal(bare(key)); first.Principal() != want || second.Principal() != want {
		t.Errorf("principals = %s and %s, want %s", first.Principal(), second.Principal(), want)
	}
}

func TestUnusableIdentitiesHaveNoVerifier(t *testing.T) {
	key := newEd25519()
	p384 := must(ecdsa.GenerateKey(elliptic.P384(), rand.Reader))
	extraField := append(bare(key), 0x05, 0x00) // an ASN.1 NULL, inside the sequence
	extraField[1] += 2

	for name, tt := range map[string]struct {
		id   signature.Identity
		want error
	}{
		"empty":             {nil, signature.ErrIdentitySize},
		"too long":          {make([]byte, signature.MaxIdentitySize+1), signature.ErrIdentitySize},
		"text":              {[]byte("alice"), signature.ErrMalformedIdentity},
		"PEM":               {pem.EncodeToMemory(&pem.Block{Type: "PUBLIC KEY", Bytes: bare(key)}), signature.ErrMalformedIdentity},
		"trailing byte":     {append(bare(key), 0), signature.ErrMalformedIdentity},
		"extra field":       {extraField, signature.ErrMalformedIdentity},
		"P-384 key":         {must(x509.MarshalPKIXPublicKey(p384.Public())), signature.ErrUnsupportedKey},
		"P-384 certificate": {certified(p384), signature.ErrUnsupportedKey},
	} {
		t.Run(name, func(t *testing.T) {
			var events eventLog
			_, err := signature.NewDeserializer(&events).OwnerVerifier(tt.id)
			wantErr(t, err, tt.want)
			if err.Error() != tt.want.Error() {
				t.Errorf("error = %q, want nothing added to %q", err, tt.want)
			}
			if e := events.take(t); e.Outcome != sigobserve.OutcomeError || len(e.Principal) != 64 {
				t.Errorf("event = %+v, want an error with a principal", e)
			}
		})
	}
}

func TestOtherCurvesCannotSign(t *testing.T) {
	key := must(ecdsa.GenerateKey(elliptic.P384(), rand.Reader))
	_, err := signature.NewSigner(key)
	wantErr(t, err, signature.ErrUnsupportedKey)
	_, err = signature.NewKeyring(key)
	wantErr(t, err, signature.ErrUnsupportedKey)
}
