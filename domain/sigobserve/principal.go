package sigobserve

import (
	"crypto/sha256"
	"encoding/hex"
)

// Principal returns the SHA-256 of identity, in hexadecimal. An empty identity
// is hashed like any other, so that no caller can pick the empty principal,
// which is never throttled.
func Principal(identity []byte) string {
	sum := sha256.Sum256(identity)
	var digits [2 * sha256.Size]byte
	hex.Encode(digits[:], sum[:])
	return string(digits[:])
}
