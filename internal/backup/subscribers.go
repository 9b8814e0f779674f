package backup

import (
	"slices"

	"github.com/statusportal/portal/internal/notify"
	"github.com/statusportal/portal/internal/store"
	"github.com/statusportal/portal/internal/vault"
)

// Subscribers must outlive the secret key, and so must the links in their mail.
// In a file, their rows end with the address and the token in plain text.
const subscribersTable = "subscribers"

// inFile returns a table with the columns that it has in a backup.
func inFile(table store.Table) store.Table {
	if table.Name == subscribersTable {
		table.Columns = slices.Concat(table.Columns, []string{"plain_address", "plain_token"})
		table.Kinds = slices.Concat(table.Kinds, []store.ColumnKind{store.TextColumn, store.TextColumn})
	}
	return table
}

// An addressBook turns rows of the database into those of a file, and back.
type addressBook struct {
	// contacts is nil if what is sealed is to stay as it is.
	contacts *notify.Contacts
	// unreadable counts the subscribers that have no plain text.
	unreadable int64
}

func newAddressBook(v *vault.Vault) *addressBook {
	if v == nil {
		return new(addressBook)
	}
	return &addressBook{contacts: new(notify.NewContacts(v))}
}

// export lets no single damaged row stand in the way of a backup.
func (b *addressBook) export(table store.Table, row []any) []any {
	if table.Name != subscribersTable {
		return row
	}
	if b.contacts != nil {
		tokenHash, _ := (*cell(table, row, "token_hash")).(string)
		sealed, _ := (*cell(table, row, "sealed")).([]byte)
		if address, token, err := b.contacts.Open(tokenHash, sealed); err == nil {
			return append(row, address, token)
		}
	}
	b.unreadable++
	return append(row, nil, nil)
}

// admit leaves a subscriber whom it cannot seal anew empty, for [store.Refill.ForgetOldKey].
func (b *addressBook) admit(table store.Table, row []any) []any {
	if table.Name != subscribersTable || row == nil {
		return row
	}
	row, plain := row[:len(table.Columns)], row[len(table.Columns):]
	address, _ := plain[0].(string)
	token, _ := plain[1].(string)
	if address == "" {
		b.unreadable++
	}
	switch {
	case b.contacts == nil:
	case address == "":
		*cell(table, row, "sealed") = []byte{}
	default:
		anew := b.contacts.Seal(address, token)
		*cell(table, row, "address_hash"), *cell(table, row, "token_hash") = anew.AddressHash, anew.TokenHash
		*cell(table, row, "sealed") = anew.Sealed
	}
	return row
}

func cell(table store.Table, row []any, column string) *any {
	return &row[slices.Index(table.Columns, column)]
}
