package auth

import (
	"context"
	"time"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/internal/store"
)

// A SecondFactor is what an operator needs besides the password. It cannot be shown again.
type SecondFactor struct {
	Key           TOTPKey
	RecoveryCodes []string
}

// AddUser creates an operator who can sign in at once. It is for the host alone:
// the console invites, so that no admin learns another's secrets.
func (s *Service) AddUser(
	ctx context.Context, caller access.Caller, email string, role access.Role, password string,
) (SecondFactor, error) {
	return s.provision(ctx, caller, password, "user.add", func(tx *store.Tx, now time.Time) (store.Account, error) {
		account, err := newAccount(email, role)
		if err != nil {
			return store.Account{}, err
		}
		account.CreatedAt = now
		return account, requireUnused(tx, account.Email)
	})
}

// ResetUser gives an operator a new password and second factor, signs them out
// everywhere and reopens a closed sign-in. It is for the host alone; the console
// has [Service.ResetLink].
func (s *Service) ResetUser(ctx context.Context, caller access.Caller, idOrEmail, password string) (SecondFactor, error) {
	return s.provision(ctx, caller, password, "user.reset", func(tx *store.Tx, _ time.Time) (store.Account, error) {
		account, err := findAccount(tx, idOrEmail)
		if err != nil {
			return store.Account{}, err
		}
		return account, evict(tx, account)
	})
}

// provision gives a password and a new second factor to the account that choose returns.
func (s *Service) provision(
	ctx context.Context, caller access.Caller, password, action string,
	choose func(*store.Tx, time.Time) (store.Account, error),
) (factor SecondFactor, err error) {
	if !isHost(caller) {
		return SecondFactor{}, fault.New(fault.Forbidden, "Only a command on the host can set another operator's password.")
	}
	if err := checkPasswordLength("password", password); err != nil {
		return SecondFactor{}, err
	}
	// With the wrong key, this would seal a secret that the server cannot open.
	if err := s.Prepare(ctx); err != nil {
		return SecondFactor{}, err
	}
	passwordHash, err := s.hashPassword(ctx, caller.ID, password)
	if err != nil {
		return SecondFactor{}, err
	}
	err = s.manage(ctx, caller, func(tx *store.Tx, now time.Time) error {
		account, err := choose(tx, now)
		if err != nil {
			return err
		}
		secret := newTOTPSecret()
		if factor.Key, err = s.totpKey(secret, account.Email); err != nil {
			return err
		}
		account.Factors, factor.RecoveryCodes = s.newFactors(account.ID, passwordHash, secret)
		if err := admit(tx, account); err != nil {
			return err
		}
		return s.audit(tx, caller, now, action, account.Email, "as "+string(account.Role))
	})
	if err != nil {
		return SecondFactor{}, err
	}
	return factor, nil
}
