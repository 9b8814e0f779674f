package auth

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/internal/store"
)

// Users returns every operator, in order of address.
func (s *Service) Users(ctx context.Context, caller access.Caller) ([]access.User, error) {
	now := s.now()
	return list(ctx, s, caller, (*store.Tx).Accounts, func(account store.Account) access.User { return userOf(account, now) })
}

// SetRole changes an operator's role, also in the sessions and JWTs that they hold.
// A demoted admin's links die. Only the host can demote the last admin.
func (s *Service) SetRole(ctx context.Context, caller access.Caller, idOrEmail string, role access.Role) error {
	return s.manageAccount(ctx, caller, idOrEmail, func(tx *store.Tx, account store.Account, now time.Time) error {
		role, err := access.ParseRole(string(role))
		if err != nil || role == account.Role {
			return err
		}
		if err := requireAnotherAdmin(tx, caller, account); err != nil {
			return err
		}
		detail := fmt.Sprintf("%s, was %s", role, account.Role)
		account.Role = role
		if err := putRole(tx, account); err != nil {
			return err
		}
		return s.audit(tx, caller, now, "role.set", account.Email, detail)
	})
}

// RemoveUser deletes an operator with their sessions, JWTs and links. The API
// tokens that they created stay. Only the host can remove the last admin.
func (s *Service) RemoveUser(ctx context.Context, caller access.Caller, idOrEmail string) error {
	return s.manageAccount(ctx, caller, idOrEmail, func(tx *store.Tx, account store.Account, now time.Time) error {
		if err := requireAnotherAdmin(tx, caller, account); err != nil {
			return err
		}
		if err := evict(tx, account); err != nil {
			return err
		}
		if err := tx.DeleteAccount(account.ID); err != nil {
			return err
		}
		return s.audit(tx, caller, now, "user.remove", account.Email, "")
	})
}

// ResetLink takes away another operator's password, second factor, sessions,
// JWTs and links, and returns the secret of a link with which to enrol again.
func (s *Service) ResetLink(ctx context.Context, caller access.Caller, idOrEmail string) (secret string, err error) {
	err = s.manageAccount(ctx, caller, idOrEmail, func(tx *store.Tx, account store.Account, now time.Time) (err error) {
		if account.ID == caller.ID {
			// A browser left open would be enough to take the account over.
			return fault.New(fault.Conflict, "You cannot reset your own account. Ask another admin, or run portal user reset.")
		}
		if err := evict(tx, account); err != nil {
			return err
		}
		account.Factors = store.Factors{}
		if err := tx.PutAccount(account); err != nil {
			return err
		}
		link := store.Link{Email: account.Email, Role: account.Role, IsReset: true}
		if secret, err = s.invite(tx, caller, link, now); err != nil {
			return err
		}
		return s.audit(tx, caller, now, "user.reset", account.Email, "with a new link")
	})
	if err != nil {
		return "", err
	}
	return secret, nil
}

func (s *Service) manageAccount(
	ctx context.Context, caller access.Caller, idOrEmail string, change func(*store.Tx, store.Account, time.Time) error,
) error {
	return s.manage(ctx, caller, func(tx *store.Tx, now time.Time) error {
		account, err := findAccount(tx, idOrEmail)
		if err != nil {
			return err
		}
		return change(tx, account, now)
	})
}

// putRole stores an account whose role has changed, and every copy of that role.
func putRole(tx *store.Tx, account store.Account) error {
	if err := tx.PutAccount(account); err != nil {
		return err
	}
	if err := tx.SetCredentialRoles(account.ID, account.Role); err != nil {
		return err
	}
	if err := tx.SetLinkRoles(account.Email, account.Role); err != nil {
		return err
	}
	// Only admins issue links, so whoever has any has just been demoted.
	return tx.DeleteLinksIssuedBy(account.ID)
}

// requireAnotherAdmin keeps the console from losing the last admin who can sign in.
func requireAnotherAdmin(tx *store.Tx, caller access.Caller, leaving store.Account) error {
	accounts, err := tx.Accounts()
	if err != nil {
		return err
	}
	stays := func(a store.Account) bool { return a.ID != leaving.ID && a.Role == access.Admin && a.Enrolled() }
	if isHost(caller) || slices.ContainsFunc(accounts, stays) {
		return nil
	}
	return fault.New(fault.Conflict, "This is the last %s who can sign in. Appoint another first.", access.Admin)
}
