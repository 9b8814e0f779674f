package auth

import (
	"context"
	"time"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/internal/store"
)

// A Proof shows that a signed-in operator is at the keyboard. It is checked as a
// sign-in is, under the same limits; a wrong one is a [fault.Invalid] error.
type Proof struct {
	Password string
	// Code is a TOTP code or a recovery code.
	Code string
}

// Self returns the caller's own account.
func (s *Service) Self(ctx context.Context, caller access.Caller) (access.User, error) {
	return view(ctx, s, func(tx *store.Tx) (access.User, error) {
		account, err := ownAccount(tx, caller)
		return userOf(account, s.now()), err
	})
}

// ChangePassword sets the caller's password and ends all their sessions and JWTs.
// It returns the secret of a new session for the browser that asked.
func (s *Service) ChangePassword(
	ctx context.Context, caller access.Caller, proof Proof, newPassword string,
) (sessionSecret string, err error) {
	if err := checkPasswordLength("newPassword", newPassword); err != nil {
		return "", err
	}
	passwordHash, err := s.hashPassword(ctx, caller.ID, newPassword)
	if err != nil {
		return "", err
	}
	sessionSecret = newSecret(sessionPrefix)
	err = s.confirm(ctx, caller, proof, "password.change", func(tx *store.Tx, account *store.Account, now time.Time) error {
		account.PasswordHash = passwordHash
		if err := signOutEverywhere(tx, *account); err != nil {
			return err
		}
		return tx.AddCredential(session(sessionSecret, *account, now))
	})
	if err != nil {
		return "", err
	}
	return sessionSecret, nil
}

// RenewRecoveryCodes replaces the caller's recovery codes with ten new ones.
func (s *Service) RenewRecoveryCodes(ctx context.Context, caller access.Caller, proof Proof) ([]string, error) {
	codes, hashes := newRecoveryCodes()
	err := s.confirm(ctx, caller, proof, "recovery.renew", func(_ *store.Tx, account *store.Account, _ time.Time) error {
		account.RecoveryHashes = hashes
		return nil
	})
	if err != nil {
		return nil, err
	}
	return codes, nil
}

func (s *Service) confirm(
	ctx context.Context, caller access.Caller, proof Proof, action string,
	change func(*store.Tx, *store.Account, time.Time) error,
) error {
	if err := requireOperator(caller); err != nil {
		return err
	}
	return s.check(ctx, challenge{
		Attempt: Attempt{Email: caller.Name, Password: proof.Password, Code: proof.Code, Address: caller.Address},
		// In a lane of their own, operators never wait behind the public at their address.
		lanes:   []string{caller.ID},
		action:  action,
		grant:   change,
		refusal: fault.Field("password", "or code is wrong; a code works once"),
	})
}
