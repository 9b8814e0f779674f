package auth

import (
	"context"
	"strings"
	"time"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/internal/store"
)

// Authenticate is [Service.AuthenticateFrom] with no address to charge a failure to.
func (s *Service) Authenticate(ctx context.Context, bearer string) (access.Actor, error) {
	return s.AuthenticateFrom(ctx, bearer, "")
}

// AuthenticateFrom returns who holds a JWT or an API token. A bad one is a
// [fault.Unauthenticated] error, or a [fault.RateLimited] one if the client's address is
// throttled. One that cannot be checked because the database is away is a [fault.Unavailable] error.
func (s *Service) AuthenticateFrom(ctx context.Context, bearer, address string) (access.Actor, error) {
	if bearer == "" {
		return access.Actor{}, badCredential()
	}
	kind := store.JWTCredential
	if strings.HasPrefix(bearer, apiTokenPrefix) {
		kind = store.APICredential
	}
	verification := s.beginVerification()
	credential, err := s.lookUp(ctx, kind, bearer, s.now())
	if fault.CodeOf(err) == fault.Unauthenticated {
		return access.Actor{}, verification.fail(address, errBadToken, err)
	}
	verification.end(err)
	return credential.Actor, err
}

// lookUp is the one way from a session secret, JWT or API token to its actor.
// It asks the database each time, so that a change by any process takes effect
// at once, and falls back on the roster only if that does not answer.
func (s *Service) lookUp(
	ctx context.Context, kind store.CredentialKind, secret string, now time.Time,
) (store.Credential, error) {
	if secret == "" || (!s.store.IsAway() && !s.wellFormed(kind, secret)) {
		return store.Credential{}, badCredential()
	}
	hash := digest(secret)
	isGood := func(credential store.Credential) bool { return credential.Kind == kind && credential.ValidAt(now) }
	listed := s.roster.Load().Credentials[hash]
	if isGood(listed) {
		// With an answer to fall back on, a database that hangs is not worth waiting for.
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, lookUpPatience)
		defer cancel()
	}

	var stored store.Credential
	err := s.store.Glance(ctx, func(tx *store.Tx) (err error) {
		stored, err = tx.Credential(hash)
		return err
	})
	switch {
	case err != nil && isGood(listed):
		return listed, nil
	case err != nil:
		return store.Credential{}, err
	case stored != listed:
		s.updateRoster(ctx)
	}
	if !isGood(stored) {
		return store.Credential{}, badCredential()
	}
	return stored, nil
}

// wellFormed spares the database what is plainly no credential of this kind.
func (s *Service) wellFormed(kind store.CredentialKind, secret string) bool {
	switch kind {
	case store.SessionCredential:
		return strings.HasPrefix(secret, sessionPrefix)
	case store.APICredential:
		return strings.HasPrefix(secret, apiTokenPrefix)
	case store.JWTCredential:
		return s.mayBeJWT(secret)
	default:
		return false
	}
}

func badCredential() error {
	return fault.New(fault.Unauthenticated, "The credential is missing, wrong, expired or revoked.")
}
