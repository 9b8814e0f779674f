// Package vault turns the installation's one secret key into encryption at
// rest and into a separate key for every other purpose.
package vault

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/sha256"
	"errors"
	"fmt"
	"unicode/utf8"
)

const (
	minSecretKeyLength = 32
	derivedKeySize     = 32
)

// ErrCannotOpen means that a value was sealed with another key or for another
// purpose, or has been changed since.
var ErrCannotOpen = errors.New("the value was sealed with another key, or is damaged")

// A Vault seals values and derives keys. It is safe for concurrent use.
type Vault struct {
	root []byte
	aead cipher.AEAD
}

// New returns the Vault for a secret key of 32 characters or more.
func New(secretKey string) (*Vault, error) {
	if length := utf8.RuneCountInString(secretKey); length < minSecretKeyLength {
		return nil, fmt.Errorf("the secret key must have %d characters or more, and has %d", minSecretKeyLength, length)
	}
	root, err := hkdf.Extract(sha256.New, []byte(secretKey), []byte("statusportal vault"))
	if err != nil {
		return nil, err
	}
	block, err := aes.NewCipher(expand(root, "seal"))
	if err != nil {
		return nil, err
	}
	aead, err := cipher.NewGCMWithRandomNonce(block)
	if err != nil {
		return nil, err
	}
	return &Vault{root: root, aead: aead}, nil
}

// Seal encrypts plain so that it opens only for the same purpose. With a row's
// id in the purpose, the result is useless in any other row.
func (v *Vault) Seal(purpose string, plain []byte) []byte {
	return v.aead.Seal(nil, nil, plain, []byte(purpose)) //nolint:gosec // This AEAD draws a random nonce itself.
}

// Open reverses [Vault.Seal], or returns [ErrCannotOpen].
func (v *Vault) Open(purpose string, sealed []byte) ([]byte, error) {
	plain, err := v.aead.Open(nil, nil, sealed, []byte(purpose))
	if err != nil {
		return nil, ErrCannotOpen
	}
	return plain, nil
}

// Key derives 32 bytes for one purpose. They reveal nothing about the key of
// another purpose, nor about the one that seals.
func (v *Vault) Key(purpose string) []byte { return expand(v.root, "key "+purpose) }

func expand(root []byte, info string) []byte {
	key, err := hkdf.Expand(sha256.New, root, info, derivedKeySize)
	if err != nil {
		panic(err) // Only a size that is out of range fails, and the sizes are constant.
	}
	return key
}
