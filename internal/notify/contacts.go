package notify

import (
	"github.com/statusportal/portal/internal/store"
	"github.com/statusportal/portal/internal/vault"
)

// Contacts takes subscribers out from under a secret key, and puts them under one.
type Contacts struct{ keys keys }

// NewContacts returns the Contacts for the key of a vault.
func NewContacts(v *vault.Vault) Contacts { return Contacts{newKeys(v)} }

// Open returns a subscriber's address, and the token in the links that it has been mailed.
func (c Contacts) Open(tokenHash string, sealed []byte) (address, token string, err error) {
	known, err := c.keys.open(tokenHash, sealed)
	return known.address, known.token, err
}

// Seal reverses [Contacts.Open]. It sets the fields that depend on the key.
func (c Contacts) Seal(address, token string) store.Subscriber {
	subscriber := store.Subscriber{AddressHash: c.keys.addressHash(address)}
	subscriber.TokenHash, subscriber.Sealed = c.keys.seal(contact{address: address, token: token})
	return subscriber
}
