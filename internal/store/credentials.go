package store

import (
	"crypto/rand"
	"time"

	"gorm.io/gorm"

	"github.com/statusportal/portal/domain/access"
)

// A CredentialKind says how a credential is presented.
type CredentialKind string

// The kinds of credential.
const (
	SessionCredential CredentialKind = "session"
	JWTCredential     CredentialKind = "jwt"
	APICredential     CredentialKind = "api"
)

// A Credential says who the holder of a secret is, and until when.
type Credential struct {
	// Hash stands for the secret, which is never stored.
	Hash  string
	Kind  CredentialKind
	Actor access.Actor
	// IssuerName is who created an API token.
	IssuerName string
	CreatedAt  time.Time
	// ExpiresAt is zero for one that never expires.
	ExpiresAt time.Time
}

// ValidAt reports whether the credential exists and has not expired.
func (c Credential) ValidAt(now time.Time) bool {
	return c.Hash != "" && (c.ExpiresAt.IsZero() || now.Before(c.ExpiresAt))
}

type credentialRow struct {
	Hash       string `gorm:"primaryKey"`
	Kind       CredentialKind
	Actor      actorColumns `gorm:"embedded;embeddedPrefix:actor_"`
	IssuerName string
	CreatedAt  time.Time
	ExpiresAt  *time.Time
}

func (credentialRow) TableName() string { return "credentials" }

func (r credentialRow) credential() Credential {
	return Credential{
		Hash: r.Hash, Kind: r.Kind, Actor: access.Actor(r.Actor), IssuerName: r.IssuerName,
		CreatedAt: r.CreatedAt.UTC(), ExpiresAt: fromNullable(r.ExpiresAt),
	}
}

// Credential returns the credential with this hash, or the zero Credential.
func (tx *Tx) Credential(hash string) (Credential, error) {
	return findOrZero(tx.db.Where("hash = ?", hash), credentialRow.credential)
}

// Credentials returns those of one kind that are valid now, in order of name.
func (tx *Tx) Credentials(kind CredentialKind, now time.Time) ([]Credential, error) {
	valid := tx.db.Where("kind = ? AND (expires_at IS NULL OR expires_at > ?)", kind, now.UTC())
	return find(valid.Order("actor_name"), credentialRow.credential)
}

// AddCredential stores a credential, and deletes those that expired before it was made.
func (tx *Tx) AddCredential(c Credential) error {
	if err := tx.expired(c.CreatedAt).Delete(&credentialRow{}).Error; err != nil {
		return err
	}
	return tx.credentialsChanged(tx.db.Create(&credentialRow{
		Hash: c.Hash, Kind: c.Kind, Actor: actorColumns(c.Actor), IssuerName: c.IssuerName,
		CreatedAt: c.CreatedAt.UTC(), ExpiresAt: nullable(c.ExpiresAt),
	}))
}

// ExtendCredential moves the expiry of a credential, if it still exists.
func (tx *Tx) ExtendCredential(hash string, until time.Time) error {
	return tx.credentialsChanged(tx.db.Model(&credentialRow{}).Where("hash = ?", hash).Update("expires_at", until.UTC()))
}

// SetCredentialRoles gives a new role to all of an actor's credentials.
func (tx *Tx) SetCredentialRoles(actorID string, role access.Role) error {
	return tx.credentialsChanged(tx.db.Model(&credentialRow{}).Where("actor_id = ?", actorID).Update("actor_role", role))
}

// DeleteCredential deletes the credential with this hash.
func (tx *Tx) DeleteCredential(hash string) error {
	return tx.credentialsChanged(tx.db.Where("hash = ?", hash).Delete(&credentialRow{}))
}

// DeleteCredentialsOf deletes an actor's credentials of the given kinds.
func (tx *Tx) DeleteCredentialsOf(actorID string, kinds ...CredentialKind) error {
	return tx.credentialsChanged(tx.db.Where("actor_id = ? AND kind IN ?", actorID, kinds).Delete(&credentialRow{}))
}

// AllCredentials returns every credential, by hash.
func (tx *Tx) AllCredentials() (map[string]Credential, error) {
	all, err := find(tx.db, credentialRow.credential)
	byHash := make(map[string]Credential, len(all))
	for _, credential := range all {
		byHash[credential.Hash] = credential
	}
	return byHash, err
}

// CredentialsVersion returns a value that changes whenever any credential does.
func (tx *Tx) CredentialsVersion() (string, error) {
	var row markersRow
	err := tx.db.Take(&row).Error
	return row.CredentialsVersion, err
}

// credentialsChanged follows each write. The version is random, as a counter
// could repeat itself after a restore.
func (tx *Tx) credentialsChanged(write *gorm.DB) error {
	if write.Error != nil {
		return write.Error
	}
	return tx.db.Model(&markersRow{ID: 1}).Update("credentials_version", rand.Text()).Error
}
