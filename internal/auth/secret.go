package auth

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"strings"
)

// The redactor knows a generated secret by these prefixes' common form.
const (
	sessionPrefix  = "portal_session_"
	linkPrefix     = "portal_link_"
	apiTokenPrefix = "portal_api_"
)

func newSecret(prefix string) string { return prefix + rand.Text() }

// digest is what the database holds in place of a generated secret. Such a
// secret is too random to be guessed, so a fast hash is enough.
func digest(secret string) string {
	sum := sha256.Sum256([]byte(secret))
	return hex.EncodeToString(sum[:])
}

func newID(prefix string) string { return prefix + randomWord() }

// randomWord returns 80 random bits as 16 lower-case letters and digits.
func randomWord() string { return strings.ToLower(rand.Text()[:16]) }
