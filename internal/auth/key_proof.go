package auth

import (
	"github.com/statusportal/portal/internal/store"
	"github.com/statusportal/portal/internal/vault"
)

// A KeyProof tells a database's secret key from any other, and reveals nothing of it.
// It is empty for a database that has no key yet.
type KeyProof []byte

// ReadKeyProof returns what [Service.Prepare] proves the key against.
func ReadKeyProof(tx *store.Tx) (KeyProof, error) { return tx.SigningKey(jwtKeyPurpose) }

// Admits reports whether the database could be used with a vault, which may be nil for no key.
func (p KeyProof) Admits(v *vault.Vault) bool {
	if len(p) == 0 || v == nil {
		return len(p) == 0
	}
	_, err := v.Open(jwtKeyPurpose, p)
	return err == nil
}
