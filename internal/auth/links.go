package auth

import (
	"context"
	"slices"
	"time"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/internal/store"
)

// How long a link stays valid. A link from a reset counts as an invitation.
const (
	SetupLinkLifetime  = 24 * time.Hour
	InvitationLifetime = 72 * time.Hour
)

// SetupLink returns the secret of a link that enrols the first admin, or nothing
// if there is an operator. Earlier set-up links, which another replica may have
// printed, stay valid until there is one.
func (s *Service) SetupLink(ctx context.Context) (secret string, err error) {
	err = s.update(ctx, func(tx *store.Tx) error {
		operators, err := tx.OperatorAddresses()
		if err != nil || len(operators) > 0 {
			return err
		}
		now := s.now()
		link := store.Link{Role: access.Admin, CreatedAt: now, ExpiresAt: now.Add(SetupLinkLifetime)}
		secret, err = s.addLink(tx, access.System(), link)
		return err
	})
	if err != nil {
		return "", err
	}
	return secret, nil
}

// Invite returns the secret of a link that enrols a new operator. It replaces
// any earlier invitation to the same address.
func (s *Service) Invite(ctx context.Context, caller access.Caller, email string, role access.Role) (secret string, err error) {
	err = s.manage(ctx, caller, func(tx *store.Tx, now time.Time) error {
		account, err := newAccount(email, role)
		if err != nil {
			return err
		}
		if err := requireUnused(tx, account.Email); err != nil {
			return err
		}
		if secret, err = s.invite(tx, caller, store.Link{Email: account.Email, Role: account.Role}, now); err != nil {
			return err
		}
		return s.audit(tx, caller, now, "invitation.create", account.Email, "as "+string(account.Role))
	})
	if err != nil {
		return "", err
	}
	return secret, nil
}

// Invitations returns the links from invitations and resets that can still be used.
func (s *Service) Invitations(ctx context.Context, caller access.Caller) ([]access.Invitation, error) {
	pending := func(tx *store.Tx) ([]store.Link, error) { return tx.AddressedLinks(s.now()) }
	return list(ctx, s, caller, pending, func(link store.Link) access.Invitation {
		return access.Invitation{
			ID: link.ID, Email: link.Email, Role: link.Role, IsReset: link.IsReset,
			CreatedBy: link.IssuerName, CreatedAt: link.CreatedAt, ExpiresAt: link.ExpiresAt,
		}
	})
}

// RevokeInvitation makes a link useless.
func (s *Service) RevokeInvitation(ctx context.Context, caller access.Caller, idOrEmail string) error {
	wanted := fold(idOrEmail)
	return s.manage(ctx, caller, func(tx *store.Tx, now time.Time) error {
		links, err := tx.AddressedLinks(now)
		if err != nil {
			return err
		}
		i := slices.IndexFunc(links, func(link store.Link) bool { return link.ID == wanted || link.Email == wanted })
		if i < 0 {
			return fault.New(fault.NotFound, "There is no such invitation.")
		}
		if err := tx.DeleteLinksFor(links[i].Email); err != nil {
			return err
		}
		return s.audit(tx, caller, now, "invitation.revoke", links[i].Email, "")
	})
}

// invite makes link the only one for its address.
func (s *Service) invite(tx *store.Tx, caller access.Caller, link store.Link, now time.Time) (secret string, err error) {
	if err := tx.DeleteLinksFor(link.Email); err != nil {
		return "", err
	}
	link.CreatedAt, link.ExpiresAt = now, now.Add(InvitationLifetime)
	return s.addLink(tx, caller.Actor, link)
}

// addLink stores the TOTP secret with the link, so that showing it needs no write.
func (s *Service) addLink(tx *store.Tx, issuer access.Actor, link store.Link) (secret string, err error) {
	secret = newSecret(linkPrefix)
	link.ID, link.Hash = newID("link_"), digest(secret)
	link.IssuerID, link.IssuerName = issuer.ID, issuer.Name
	link.SealedTOTP = s.sealTOTP(link.ID, newTOTPSecret())
	return secret, tx.AddLink(link)
}
