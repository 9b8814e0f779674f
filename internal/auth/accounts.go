package auth

import (
	"slices"
	"time"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/internal/store"
)

// newAccount validates an address and a role as they were typed.
func newAccount(email string, role access.Role) (account store.Account, err error) {
	if account.Email, err = parseEmail(email); err != nil {
		return store.Account{}, err
	}
	if account.Role, err = access.ParseRole(string(role)); err != nil {
		return store.Account{}, err
	}
	account.ID = newID(access.OperatorIDPrefix)
	return account, nil
}

func (s *Service) newFactors(accountID, passwordHash string, secret totpSecret) (_ store.Factors, recoveryCodes []string) {
	recoveryCodes, hashes := newRecoveryCodes()
	return store.Factors{PasswordHash: passwordHash, SealedTOTP: s.sealTOTP(accountID, secret), RecoveryHashes: hashes}, recoveryCodes
}

// findAccount compares here and not in SQL, since PostgreSQL fails on some of
// the bytes that can be typed. Operators are few.
func findAccount(tx *store.Tx, idOrEmail string) (store.Account, error) {
	accounts, err := tx.Accounts()
	if err != nil {
		return store.Account{}, err
	}
	wanted := fold(idOrEmail)
	i := slices.IndexFunc(accounts, func(a store.Account) bool { return a.ID == wanted || a.Email == wanted })
	if i < 0 {
		return store.Account{}, fault.New(fault.NotFound, "There is no such operator.")
	}
	return accounts[i], nil
}

func requireUnused(tx *store.Tx, email string) error {
	account, err := tx.AccountByEmail(email)
	if err == nil && account.ID != "" {
		return &fault.Error{Code: fault.Conflict, Field: "email", Message: "already belongs to an operator"}
	}
	return err
}

// admit stores an account that can sign in. That ends every link that could
// have made it: those for its address, and all set-up links.
func admit(tx *store.Tx, account store.Account) error {
	if err := tx.PutAccount(account); err != nil {
		return err
	}
	if err := tx.DeleteLinksFor(account.Email); err != nil {
		return err
	}
	return tx.DeleteSetupLinks()
}

// evict ends all the ways in that an account has opened or been given: its
// sessions and JWTs, the links that it issued, and any link for its address.
func evict(tx *store.Tx, account store.Account) error {
	if err := signOutEverywhere(tx, account); err != nil {
		return err
	}
	if err := tx.DeleteLinksIssuedBy(account.ID); err != nil {
		return err
	}
	return tx.DeleteLinksFor(account.Email)
}

func signOutEverywhere(tx *store.Tx, account store.Account) error {
	return tx.DeleteCredentialsOf(account.ID, store.SessionCredential, store.JWTCredential)
}

func userOf(account store.Account, now time.Time) access.User {
	user := access.User{
		ID: account.ID, Email: account.Email, Role: account.Role,
		Enrolled: account.Enrolled(), RecoveryCodesLeft: len(account.RecoveryHashes),
		CreatedAt: account.CreatedAt, SignedInAt: account.SignedInAt,
	}
	if now.Before(account.ClosedUntil) {
		user.ClosedUntil = account.ClosedUntil
	}
	return user
}
