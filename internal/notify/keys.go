package notify

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"github.com/statusportal/portal/internal/vault"
)

// The redactor knows a generated secret by these prefixes' common form.
const (
	confirmTokenPrefix = "portal_confirm_"
	manageTokenPrefix  = "portal_subscriber_"
)

// keys keep addresses, tokens and URLs out of the database.
type keys struct {
	vault   *vault.Vault
	hashing []byte
}

func newKeys(v *vault.Vault) keys { return keys{vault: v, hashing: v.Key("notice hashes")} }

// hash returns what a value is looked up by. Without the key, a guess cannot be checked against it.
func (k keys) hash(kind, value string) string {
	mac := hmac.New(sha256.New, k.hashing)
	mac.Write([]byte(kind + "\x00" + value))
	return hex.EncodeToString(mac.Sum(nil)[:16])
}

func (k keys) tokenHash(token string) string { return k.hash("token", token) }

func (k keys) addressHash(address string) string { return k.hash("address", strings.ToLower(address)) }

// A contact is an address, and the token that the links in its mail carry.
type contact struct {
	address, token string
}

func newContact(address, tokenPrefix string) contact {
	return contact{address: address, token: tokenPrefix + rand.Text()}
}

// seal binds a contact to the row that has the hash of its token.
func (k keys) seal(c contact) (tokenHash string, sealed []byte) {
	tokenHash = k.tokenHash(c.token)
	return tokenHash, k.vault.Seal("contact "+tokenHash, []byte(c.token+" "+c.address))
}

func (k keys) open(tokenHash string, sealed []byte) (contact, error) {
	plain, err := k.vault.Open("contact "+tokenHash, sealed)
	token, address, _ := strings.Cut(string(plain), " ")
	return contact{address: address, token: token}, err
}
