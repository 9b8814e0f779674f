package auth

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/internal/store"
)

// An Enrolment is what the holder of a link is shown.
type Enrolment struct {
	// Email is empty for a set-up link, whose form asks for it.
	Email string
	Role  access.Role
	Key   TOTPKey
}

// Enrolled is the result of an enrolment.
type Enrolled struct {
	Actor access.Actor
	// SessionSecret goes into the cookie, as after [Service.StartSession].
	SessionSecret string
	// RecoveryCodes cannot be shown again.
	RecoveryCodes []string
}

// Enrolment describes the link with this secret, the same way each time. It
// changes nothing, since mail scanners fetch links. A link that is unknown,
// used or expired is a [fault.NotFound] error.
func (s *Service) Enrolment(ctx context.Context, secret string) (Enrolment, error) {
	link, totpSecret, err := s.openLink(ctx, secret)
	if err != nil {
		return Enrolment{}, err
	}
	key, err := s.totpKey(totpSecret, link.Email)
	return Enrolment{Email: link.Email, Role: link.Role, Key: key}, err
}

// Enrol uses up a link, sets the password and signs the operator in. The form's
// Email counts only for a set-up link. After an error the link is still good.
func (s *Service) Enrol(ctx context.Context, secret string, form Attempt) (Enrolled, error) {
	link, totpSecret, err := s.openLink(ctx, secret)
	if err != nil {
		return Enrolled{}, err
	}
	email, err := parseEmail(cmp.Or(link.Email, form.Email))
	if err != nil {
		return Enrolled{}, err
	}
	if err := checkPasswordLength("password", form.Password); err != nil {
		return Enrolled{}, err
	}
	// Guesses need no limit here: the link shows the secret.
	step, ok := totpSecret.match(normalCode(form.Code), s.now())
	if !ok {
		return Enrolled{}, fault.Field("code", "must be the six digits that the authenticator app shows now")
	}
	passwordHash, err := s.hashPassword(ctx, link.ID, form.Password)
	if err != nil {
		return Enrolled{}, err
	}

	enrolled := Enrolled{SessionSecret: newSecret(sessionPrefix)}
	err = s.update(ctx, func(tx *store.Tx) error {
		now := s.now()
		account, err := accountToEnrol(tx, secret, email, now)
		if err != nil {
			return err
		}
		account.Factors, enrolled.RecoveryCodes = s.newFactors(account.ID, passwordHash, totpSecret)
		account.SpentStep, account.SignedInAt = step, now
		enrolled.Actor = account.Actor()
		if err := admit(tx, account); err != nil {
			return err
		}
		if err := tx.AddCredential(session(enrolled.SessionSecret, account, now)); err != nil {
			return err
		}
		caller := access.Caller{Actor: enrolled.Actor, Address: form.Address}
		return s.audit(tx, caller, now, "user.enrol", email, "as "+string(account.Role))
	})
	if err != nil {
		return Enrolled{}, err
	}
	return enrolled, nil
}

// accountToEnrol reads the link again, which may have been used during the hash.
func accountToEnrol(tx *store.Tx, secret, email string, now time.Time) (store.Account, error) {
	link, err := validLink(tx, secret, now)
	if err != nil {
		return store.Account{}, err
	}
	if link.IsReset {
		return findAccount(tx, email)
	}
	return store.Account{ID: newID(access.OperatorIDPrefix), Email: email, Role: link.Role, CreatedAt: now}, nil
}

func (s *Service) openLink(ctx context.Context, secret string) (store.Link, totpSecret, error) {
	link, err := view(ctx, s, func(tx *store.Tx) (store.Link, error) { return validLink(tx, secret, s.now()) })
	if err != nil {
		return store.Link{}, nil, err
	}
	totpSecret, err := s.openTOTP(link.ID, link.SealedTOTP)
	if err != nil {
		return store.Link{}, nil, fmt.Errorf("open the second factor of %s: %w", link.ID, err)
	}
	return link, totpSecret, nil
}

func validLink(tx *store.Tx, secret string, now time.Time) (store.Link, error) {
	link, err := tx.Link(digest(secret), now)
	if err == nil && link.ID == "" {
		return store.Link{}, fault.New(fault.NotFound, "This link has been used, has expired or was withdrawn.")
	}
	return link, err
}
