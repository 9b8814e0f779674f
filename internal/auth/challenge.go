package auth

import (
	"context"
	"fmt"
	"time"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/internal/store"
)

// An Attempt is what someone typed to sign in, and where it came from.
type Attempt struct {
	Email    string
	Password string
	// Code is a TOTP code or a recovery code.
	Code string
	// Address is the client's IP address.
	Address string
}

// A challenge is something that needs an operator's password and code.
type challenge struct {
	Attempt
	// lanes are where it waits for a hashing slot.
	lanes []string
	// action names a success in the audit trail.
	action string
	// grant runs in the transaction that spends the code. It may change the account.
	grant func(tx *store.Tx, account *store.Account, now time.Time) error
	// refusal is the answer to every failure from an address that is not throttled.
	refusal error
}

// check is the one place where a password and a code are judged. The two raise one
// event, so that no metric tells a right password from a wrong one.
func (s *Service) check(ctx context.Context, c challenge) error {
	verification := s.beginVerification()
	account, outcome, err := s.checkPassword(ctx, c)
	if err != nil {
		verification.end(err)
		return err
	}
	// A client that hangs up must not keep its guess from being counted.
	lasting := context.WithoutCancel(ctx)
	hashed := s.now()
	if outcome == rightPassword {
		if outcome, err = s.checkCode(lasting, c, account); err != nil || outcome.accepted() {
			verification.end(err)
			return err
		}
	}

	refusal := verification.fail(c.Address, errBadSignIn, c.refusal)
	streak := s.failures.add(networkOf(c.Address), hashed)
	if streak.audited() || outcome == wrongCode || outcome == lastWrongCode {
		if err := s.auditFailure(lasting, c, account.Email, outcome, streak); err != nil {
			return err
		}
	}
	// The delay runs from the hash, so it hides how much work came after.
	select {
	case <-s.after(streak.delay() - s.now().Sub(hashed)):
	case <-ctx.Done():
	}
	return refusal
}

// checkPassword reads the account in the hashing slot, which keeps a flood
// away from the database too.
func (s *Service) checkPassword(ctx context.Context, c challenge) (store.Account, verdict, error) {
	leave, err := s.hashQueue.enter(ctx, c.lanes...)
	if err != nil {
		return store.Account{}, "", err
	}
	defer leave()

	email, _ := parseEmail(c.Email) // What is no address is empty, and finds no account.
	account, err := view(ctx, s, func(tx *store.Tx) (store.Account, error) { return tx.AccountByEmail(email) })
	switch {
	case err != nil:
		return store.Account{}, "", err
	case s.hashCost.matches(c.Password, account.PasswordHash):
		return account, rightPassword, nil
	case account.ID == "":
		return account, unknownAccount, nil
	default:
		return account, wrongPassword, nil
	}
}

// checkCode commits whatever the verdict, since a wrong code is counted.
func (s *Service) checkCode(ctx context.Context, c challenge, checked store.Account) (outcome verdict, err error) {
	err = s.update(ctx, func(tx *store.Tx) error {
		account, err := tx.Account(checked.ID)
		if err != nil {
			return err
		}
		if account.PasswordHash != checked.PasswordHash {
			outcome = wrongPassword // It was reset or removed during the hash.
			return nil
		}
		now := s.now()
		if outcome = s.spendCode(ctx, &account, c.Code, now); !outcome.accepted() {
			return tx.PutAccount(account)
		}
		if err := c.grant(tx, &account, now); err != nil {
			return err
		}
		if err := tx.PutAccount(account); err != nil {
			return err
		}
		caller := access.Caller{Actor: account.Actor(), Address: c.Address}
		return s.audit(tx, caller, now, c.action, account.Email, string(outcome))
	})
	return outcome, err
}

// auditFailure takes the address of the account, if there is one, and nothing
// that was typed: people type passwords into the wrong field.
func (s *Service) auditFailure(ctx context.Context, c challenge, email string, outcome verdict, n streak) error {
	detail := string(outcome)
	if n > auditedFailures {
		detail += fmt.Sprintf(" (failure %d from this address)", n)
	}
	anonymous := access.Caller{Actor: access.Actor{ID: "anonymous", Name: "anonymous"}, Address: c.Address}
	return s.update(ctx, func(tx *store.Tx) error {
		return s.audit(tx, anonymous, s.now(), "signin.fail", email, detail)
	})
}
