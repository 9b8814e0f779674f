package store

import (
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/statusportal/portal/domain/access"
)

// An Account is an operator together with what proves who they are.
type Account struct {
	ID    string
	Email string
	Role  access.Role
	Factors
	CreatedAt  time.Time
	SignedInAt time.Time
}

// Factors is all that a reset replaces. With the zero value nobody can sign in.
type Factors struct {
	PasswordHash string
	SealedTOTP   []byte
	// SpentStep is the time step of the latest TOTP code that was accepted.
	SpentStep int64
	// RecoveryHashes has one entry for each recovery code that is left.
	RecoveryHashes []string
	// WrongCodes is when a wrong code recently came with the right password.
	WrongCodes  []time.Time
	ClosedUntil time.Time
}

// Actor returns the operator as whoever makes a change.
func (a Account) Actor() access.Actor { return access.Actor{ID: a.ID, Name: a.Email, Role: a.Role} }

// Enrolled reports whether there is a password to sign in with.
func (f Factors) Enrolled() bool { return f.PasswordHash != "" }

type accountRow struct {
	ID             string
	Email          string
	Role           access.Role
	PasswordHash   string
	SealedTOTP     []byte `gorm:"column:sealed_totp"`
	SpentStep      int64
	RecoveryHashes []string    `gorm:"serializer:json"`
	WrongCodes     []time.Time `gorm:"serializer:json"`
	ClosedUntil    *time.Time
	CreatedAt      time.Time
	SignedInAt     *time.Time
}

func (accountRow) TableName() string { return "users" }

func (r accountRow) account() Account {
	return Account{
		ID: r.ID, Email: r.Email, Role: r.Role, CreatedAt: r.CreatedAt.UTC(), SignedInAt: fromNullable(r.SignedInAt),
		Factors: Factors{
			PasswordHash: r.PasswordHash, SealedTOTP: r.SealedTOTP, SpentStep: r.SpentStep,
			RecoveryHashes: r.RecoveryHashes, WrongCodes: r.WrongCodes, ClosedUntil: fromNullable(r.ClosedUntil),
		},
	}
}

// OperatorAddresses returns every operator's sign-in address, in order.
func (tx *Tx) OperatorAddresses() ([]string, error) {
	return find(tx.db.Select("email").Order("email"), func(r accountRow) string { return r.Email })
}

// Accounts returns every account, in order of address.
func (tx *Tx) Accounts() ([]Account, error) {
	return find(tx.db.Order("email"), accountRow.account)
}

// Account returns the account with this id, or the zero Account.
func (tx *Tx) Account(id string) (Account, error) {
	return findOrZero(tx.db.Where("id = ?", id), accountRow.account)
}

// AccountByEmail returns the account with this address, or the zero Account.
func (tx *Tx) AccountByEmail(email string) (Account, error) {
	return findOrZero(tx.db.Where("email = ?", email), accountRow.account)
}

// PutAccount creates or replaces an account.
func (tx *Tx) PutAccount(a Account) error {
	return tx.db.Clauses(clause.OnConflict{UpdateAll: true}).Create(&accountRow{
		ID: a.ID, Email: a.Email, Role: a.Role, CreatedAt: a.CreatedAt.UTC(), SignedInAt: nullable(a.SignedInAt),
		PasswordHash: a.PasswordHash, SealedTOTP: a.SealedTOTP, SpentStep: a.SpentStep,
		RecoveryHashes: a.RecoveryHashes, WrongCodes: a.WrongCodes, ClosedUntil: nullable(a.ClosedUntil),
	}).Error
}

// DeleteAccount deletes an account. It leaves its credentials and links to the caller.
func (tx *Tx) DeleteAccount(id string) error {
	return tx.db.Where("id = ?", id).Delete(&accountRow{}).Error
}

// findOrZero is [find] for a query that matches one row at most.
func findOrZero[Row, Value any](query *gorm.DB, convert func(Row) Value) (Value, error) {
	values, err := find(query, convert)
	if len(values) == 0 {
		var zero Value
		return zero, err
	}
	return values[0], nil
}
