package auth

import (
	"context"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/domain/redact"
	"github.com/statusportal/portal/internal/store"
)

const (
	// DefaultTokenLifetime is for ADMIN and MAINTAINER tokens, which always expire.
	DefaultTokenLifetime = 90 * 24 * time.Hour
	// MaxTokenNameLength is in characters.
	MaxTokenNameLength = 64
)

// CreateToken returns a new API token and its secret, which cannot be shown
// again. A lifetime of zero means [DefaultTokenLifetime], or for a SERVICE token,
// that it never expires.
func (s *Service) CreateToken(
	ctx context.Context, caller access.Caller, name string, role access.Role, lifetime time.Duration,
) (token access.Token, secret string, err error) {
	redactor := redact.New(s.known())
	secret = newSecret(apiTokenPrefix)
	err = s.manage(ctx, caller, func(tx *store.Tx, now time.Time) (err error) {
		credential := store.Credential{
			Hash: digest(secret), Kind: store.APICredential, Actor: access.Actor{ID: newID(access.TokenIDPrefix)},
			IssuerName: caller.Name, CreatedAt: now,
		}
		if credential.Actor.Name, err = parseTokenName(name, redactor); err != nil {
			return err
		}
		if credential.Actor.Role, err = access.ParseRole(string(role)); err != nil {
			return err
		}
		if credential.ExpiresAt, err = tokenExpiry(credential.Actor.Role, lifetime, now); err != nil {
			return err
		}
		token = tokenOf(credential)
		if err := addToken(tx, credential); err != nil {
			return err
		}
		return s.audit(tx, caller, now, "token.create", token.Name, "as "+string(token.Role))
	})
	if err != nil {
		return access.Token{}, "", err
	}
	return token, secret, nil
}

// Tokens returns the API tokens that have not expired, in order of name.
func (s *Service) Tokens(ctx context.Context, caller access.Caller) ([]access.Token, error) {
	valid := func(tx *store.Tx) ([]store.Credential, error) { return tx.Credentials(store.APICredential, s.now()) }
	return list(ctx, s, caller, valid, tokenOf)
}

// RevokeToken makes an API token useless.
func (s *Service) RevokeToken(ctx context.Context, caller access.Caller, idOrName string) error {
	return s.manage(ctx, caller, func(tx *store.Tx, now time.Time) error {
		tokens, err := tx.Credentials(store.APICredential, now)
		if err != nil {
			return err
		}
		i := slices.IndexFunc(tokens, calledBy(idOrName))
		if i < 0 {
			return fault.New(fault.NotFound, "There is no such token.")
		}
		if err := tx.DeleteCredential(tokens[i].Hash); err != nil {
			return err
		}
		return s.audit(tx, caller, now, "token.revoke", tokens[i].Actor.Name, "")
	})
}

func addToken(tx *store.Tx, token store.Credential) error {
	others, err := tx.Credentials(store.APICredential, token.CreatedAt)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(others, calledBy(token.Actor.Name)) {
		return &fault.Error{Code: fault.Conflict, Field: "name", Message: "already belongs to a token"}
	}
	return tx.AddCredential(token)
}

func calledBy(idOrName string) func(store.Credential) bool {
	wanted := fold(idOrName)
	return func(token store.Credential) bool { return token.Actor.ID == wanted || fold(token.Actor.Name) == wanted }
}

// parseTokenName refuses what redaction would change, since a name that is
// stored in another form could not be used to revoke the token.
func parseTokenName(typed string, redactor *redact.Redactor) (string, error) {
	name := strings.TrimSpace(typed)
	switch {
	case name == "" || utf8.RuneCountInString(name) > MaxTokenNameLength:
		return "", fault.Field("name", "must have 1 to %d characters", MaxTokenNameLength)
	case !printable(name):
		return "", fault.Field("name", "must be one line of text")
	case redactor.Redact(name).String() != name:
		return "", fault.Field("name", "must not hold markup, or anything that looks secret or internal")
	default:
		return name, nil
	}
}

func tokenExpiry(role access.Role, lifetime time.Duration, now time.Time) (time.Time, error) {
	switch {
	case lifetime < 0:
		return time.Time{}, fault.Field("expires", "must be a duration above zero")
	case lifetime > 0:
		return now.Add(lifetime), nil
	case role == access.Service:
		return time.Time{}, nil
	default:
		return now.Add(DefaultTokenLifetime), nil
	}
}

func tokenOf(c store.Credential) access.Token {
	return access.Token{
		ID: c.Actor.ID, Name: c.Actor.Name, Role: c.Actor.Role,
		CreatedBy: c.IssuerName, CreatedAt: c.CreatedAt, ExpiresAt: c.ExpiresAt,
	}
}
