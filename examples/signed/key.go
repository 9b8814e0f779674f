package main

import (
	"context"
	"crypto"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"errors"
	"flag"
	"fmt"
	"os"

	"github.com/statusportal/portal/domain/signature"
	"github.com/statusportal/portal/examples/signed/envelope"
)

// makeKey writes a private key to a new file, and prints its public key.
func makeKey(_ context.Context, args []string) error {
	flags := flag.NewFlagSet("key", flag.ExitOnError)
	kind := flags.String("type", string(signature.TypeEd25519), "`type` of key: ed25519 or ecdsa-p256")
	if err := flags.Parse(args); err != nil || flags.NArg() != 1 {
		return errors.New("usage: signed key [-type TYPE] FILE")
	}
	key, err := generateKey(signature.Type(*kind))
	if err != nil {
		return err
	}
	id, _, err := signerOf(key)
	if err != nil {
		return err
	}
	if err := writeKey(flags.Arg(0), key); err != nil {
		return err
	}
	fmt.Println(envelope.Encode(id))
	return nil
}

func generateKey(kind signature.Type) (crypto.Signer, error) {
	switch kind {
	case signature.TypeEd25519:
		_, key, err := ed25519.GenerateKey(rand.Reader)
		return key, err
	case signature.TypeECDSAP256:
		return ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	default:
		return nil, signature.ErrUnsupportedKey
	}
}

func newSigner(kind signature.Type) (signature.Identity, signature.Signer, error) {
	key, err := generateKey(kind)
	if err != nil {
		return nil, nil, err
	}
	return signerOf(key)
}

func signerOf(key crypto.Signer) (signature.Identity, signature.Signer, error) {
	id, err := signature.NewIdentity(key.Public())
	if err != nil {
		return nil, nil, err
	}
	signer, err := signature.NewSigner(key)
	return id, signer, err
}

func writeKey(path string, key crypto.Signer) error {
	der, err := x509.MarshalPKCS8PrivateKey(key)
	if err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600) //nolint:gosec // The user chooses the file.
	if err != nil {
		return err
	}
	_, err = file.Write(der)
	return errors.Join(err, file.Close())
}

func readSigner(path string) (signature.Identity, signature.Signer, error) {
	der, err := os.ReadFile(path) //nolint:gosec // The user chooses the file.
	if err != nil {
		return nil, nil, err
	}
	parsed, err := x509.ParsePKCS8PrivateKey(der)
	key, ok := parsed.(crypto.Signer)
	if err != nil || !ok {
		return nil, nil, fmt.Errorf(`%s is not a key from "signed key"`, path)
	}
	return signerOf(key)
}
