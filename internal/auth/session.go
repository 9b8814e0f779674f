package auth

import (
	"context"
	"time"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/internal/store"
)

// A session ends after SessionIdleLifetime without activity, and after
// SessionLifetime in any case.
const (
	SessionIdleLifetime = 4 * time.Hour
	SessionLifetime     = 24 * time.Hour
)

const (
	// extendInterval keeps a busy console from writing on each request.
	extendInterval = time.Minute
	// extendTimeout keeps a stuck writer from holding up a request that only reads.
	extendTimeout = time.Second
)

// StartSession signs an operator in to the console, and returns the secret for
// the cookie. Every failure is the same [fault.Unauthenticated] error, or
// [fault.RateLimited] from a throttled address.
func (s *Service) StartSession(ctx context.Context, attempt Attempt) (secret string, err error) {
	secret = newSecret(sessionPrefix)
	err = s.signIn(ctx, attempt, "session.start", func(account store.Account, now time.Time) (store.Credential, error) {
		return session(secret, account, now), nil
	})
	if err != nil {
		return "", err
	}
	return secret, nil
}

// Resume returns the operator who holds a session's secret. Its errors are those
// of [Service.Authenticate]. Unless the request is active, and not a refresh in
// the background, the session stays idle.
func (s *Service) Resume(ctx context.Context, secret string, active bool) (access.Actor, error) {
	now := s.now()
	credential, err := s.lookUp(ctx, store.SessionCredential, secret, now)
	if err != nil {
		return access.Actor{}, err
	}
	if active {
		s.extend(ctx, credential, now)
	}
	return credential.Actor, nil
}

// SignOut ends a session, and with it the operator's JWTs, which have no
// sign-out of their own. A session that is already over is no error.
func (s *Service) SignOut(ctx context.Context, secret, address string) error {
	now := s.now()
	credential, err := s.lookUp(ctx, store.SessionCredential, secret, now)
	if fault.CodeOf(err) == fault.Unauthenticated {
		return nil
	}
	if err != nil {
		return err
	}
	return s.update(ctx, func(tx *store.Tx) error {
		if err := tx.DeleteCredential(credential.Hash); err != nil {
			return err
		}
		if err := tx.DeleteCredentialsOf(credential.Actor.ID, store.JWTCredential); err != nil {
			return err
		}
		caller := access.Caller{Actor: credential.Actor, Address: address}
		return s.audit(tx, caller, now, "session.end", caller.Name, "")
	})
}

func session(secret string, account store.Account, now time.Time) store.Credential {
	return store.Credential{
		Hash: digest(secret), Kind: store.SessionCredential, Actor: account.Actor(),
		CreatedAt: now, ExpiresAt: now.Add(SessionIdleLifetime),
	}
}

// extend only logs a failure, whose worst effect is an earlier sign-in.
func (s *Service) extend(ctx context.Context, session store.Credential, now time.Time) {
	until := now.Add(min(SessionIdleLifetime, SessionLifetime-now.Sub(session.CreatedAt)))
	if until.Sub(session.ExpiresAt) < extendInterval || s.store.IsAway() {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, extendTimeout)
	defer cancel()
	err := s.update(ctx, func(tx *store.Tx) error { return tx.ExtendCredential(session.Hash, until) })
	if err != nil {
		s.logger.WarnContext(ctx, "could not extend a session", "user", session.Actor.ID, "error", err)
	}
}
