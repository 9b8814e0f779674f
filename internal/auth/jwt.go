package auth

import (
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"errors"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"github.com/statusportal/portal/domain/sigobserve"
	"github.com/statusportal/portal/internal/store"
)

const (
	jwtLifetime   = time.Hour
	jwtKeyPurpose = "jwt signing key"
)

// ErrWrongKey means that the database was set up with another secret key.
var ErrWrongKey = errors.New("the secret key does not match this database: " +
	"set PORTAL_SECRET_KEY to the key that it was created with, or restore the key file")

// Prepare loads the key that signs JWTs, creating it on the first run. That also
// proves the secret key: Prepare returns [ErrWrongKey] if it is not the database's.
// Until it succeeds, the Service can still tell who holds a credential.
func (s *Service) Prepare(ctx context.Context) error {
	if s.jwtKey.Load() != nil {
		return nil
	}
	var sealed []byte
	err := s.update(ctx, func(tx *store.Tx) (err error) {
		if sealed, err = tx.SigningKey(jwtKeyPurpose); err != nil || sealed != nil {
			return err
		}
		seed := make([]byte, ed25519.SeedSize)
		rand.Read(seed)
		sealed = s.vault.Seal(jwtKeyPurpose, seed)
		return tx.AddSigningKey(jwtKeyPurpose, sealed)
	})
	if err != nil {
		return err
	}
	seed, err := s.vault.Open(jwtKeyPurpose, sealed)
	if err != nil {
		return ErrWrongKey
	}
	key, err := newJWTKey(ed25519.NewKeyFromSeed(seed), sigobserve.ObserverFunc(s.observe))
	if err != nil {
		return err
	}
	s.jwtKey.Store(key)
	return nil
}

// IssueJWT signs an operator in to the API for an hour. It fails as
// [Service.StartSession] does.
func (s *Service) IssueJWT(ctx context.Context, attempt Attempt) (token string, expiresAt time.Time, err error) {
	if err := s.Prepare(ctx); err != nil {
		return "", time.Time{}, err
	}
	err = s.signIn(ctx, attempt, "jwt.issue", func(account store.Account, now time.Time) (_ store.Credential, err error) {
		expiresAt = now.Add(jwtLifetime).Truncate(jwt.TimePrecision)
		// There is no claim for the role, which may change within the hour.
		token, err = s.jwtKey.Load().sign(context.WithoutCancel(ctx), jwt.RegisteredClaims{
			ID:        rand.Text(),
			Subject:   account.ID,
			IssuedAt:  jwt.NewNumericDate(now),
			ExpiresAt: jwt.NewNumericDate(expiresAt),
		})
		return store.Credential{
			Hash: digest(token), Kind: store.JWTCredential, Actor: account.Actor(), CreatedAt: now, ExpiresAt: expiresAt,
		}, err
	})
	if err != nil {
		return "", time.Time{}, err
	}
	return token, expiresAt, nil
}

// mayBeJWT turns away a forged or expired JWT without a query. It never decides
// that one is good: the look-up does, by the hash of the whole token. So before
// the key is loaded, the right form is enough.
func (s *Service) mayBeJWT(token string) bool {
	var claims jwt.RegisteredClaims
	_, parts, err := jwt.NewParser().ParseUnverified(token, &claims)
	key := s.jwtKey.Load()
	if err != nil || key == nil {
		return err == nil
	}
	return jwt.NewValidator(jwt.WithExpirationRequired(), jwt.WithTimeFunc(s.now)).Validate(claims) == nil && key.signed(parts)
}
