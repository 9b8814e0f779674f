package store

import (
	"time"

	"github.com/statusportal/portal/domain/access"
)

// A Link lets whoever holds its secret enrol once.
type Link struct {
	ID string
	// Hash stands for the secret, which is never stored.
	Hash string
	// Email is empty for a set-up link, whose holder chooses one.
	Email string
	Role  access.Role
	// IsReset marks a link for an account that exists.
	IsReset    bool
	SealedTOTP []byte
	IssuerID   string
	IssuerName string
	CreatedAt  time.Time
	ExpiresAt  time.Time
}

type linkRow struct {
	ID         string
	Hash       string
	Email      string
	Role       access.Role
	IsReset    bool
	SealedTOTP []byte `gorm:"column:sealed_totp"`
	IssuerID   string
	IssuerName string
	CreatedAt  time.Time
	ExpiresAt  time.Time
}

func (linkRow) TableName() string { return "enrolment_links" }

func (r linkRow) link() Link {
	r.CreatedAt, r.ExpiresAt = r.CreatedAt.UTC(), r.ExpiresAt.UTC()
	return Link(r)
}

// Link returns the link with this hash if it is valid now, or the zero Link.
func (tx *Tx) Link(hash string, now time.Time) (Link, error) {
	return findOrZero(tx.db.Where("hash = ? AND expires_at > ?", hash, now.UTC()), linkRow.link)
}

// AddressedLinks returns the links that are valid now, set-up links aside, in order of address.
func (tx *Tx) AddressedLinks(now time.Time) ([]Link, error) {
	return find(tx.db.Where("email <> '' AND expires_at > ?", now.UTC()).Order("email"), linkRow.link)
}

// AddLink stores a link, and deletes those that expired before it was made.
func (tx *Tx) AddLink(link Link) error {
	link.CreatedAt, link.ExpiresAt = link.CreatedAt.UTC(), link.ExpiresAt.UTC()
	if err := tx.expired(link.CreatedAt).Delete(&linkRow{}).Error; err != nil {
		return err
	}
	return tx.db.Create(new(linkRow(link))).Error
}

// SetLinkRoles gives a new role to the links for an address.
func (tx *Tx) SetLinkRoles(email string, role access.Role) error {
	return tx.db.Model(&linkRow{}).Where("email = ?", email).Update("role", role).Error
}

// DeleteLinksFor deletes the links for an address.
func (tx *Tx) DeleteLinksFor(email string) error {
	return tx.db.Where("email = ?", email).Delete(&linkRow{}).Error
}

// DeleteSetupLinks deletes the links that have no address.
func (tx *Tx) DeleteSetupLinks() error { return tx.DeleteLinksFor("") }

// DeleteLinksIssuedBy deletes the links that an actor made.
func (tx *Tx) DeleteLinksIssuedBy(actorID string) error {
	return tx.db.Where("issuer_id = ?", actorID).Delete(&linkRow{}).Error
}
