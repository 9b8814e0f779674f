package store

import (
	"time"

	"github.com/statusportal/portal/domain/redact"
)

// The methods here put right what has been restored, once it has the latest schema.

// withoutOldKey has a statement for each column that is sealed or is a keyed hash
// and that no backup can open, which removes what is useless under another key.
var withoutOldKey = map[string]string{
	"users.sealed_totp":            `UPDATE users SET sealed_totp = NULL, recovery_hashes = NULL, spent_step = 0`,
	"enrolment_links.sealed_totp":  `DELETE FROM enrolment_links`,
	"signing_keys.sealed_key":      `DELETE FROM signing_keys`,
	"subscription_requests.sealed": `DELETE FROM subscription_requests`,
	"idempotency_keys.key_hash":    `DELETE FROM idempotency_keys`,
	// Subscribers are sealed anew as they are restored, or else left empty.
	"subscribers.sealed": `DELETE FROM subscribers WHERE length(sealed) = 0`,
}

// ForgetOldKey removes all that only the secret key of the backup could read.
func (r *Refill) ForgetOldKey() error {
	for _, statement := range withoutOldKey {
		if err := r.execute(statement); err != nil {
			return err
		}
	}
	return failedCopy(r.RecountSubscribers())
}

// EndSessions deletes the sessions, the JWTs and the set-up links, and has every portal reload its credentials.
func (r *Refill) EndSessions() error {
	if err := r.DeleteSetupLinks(); err != nil {
		return failedCopy(err)
	}
	return failedCopy(r.credentialsChanged(r.db.Where("kind <> ?", APICredential).Delete(&credentialRow{})))
}

// FailPendingDeliveries ends those that are still to be sent, and returns how many there were.
func (r *Refill) FailPendingDeliveries(reason redact.Text, now time.Time) (int64, error) {
	result := r.pending().Updates(map[string]any{"state": DeliveryFailed, "reason": reason, "updated_at": now.UTC(), "retry_at": nil})
	return result.RowsAffected, failedCopy(result.Error)
}

// SetRevision gives the facts and the incidents a new revision, and changes neither.
func (r *Refill) SetRevision(revision int64) error {
	return failedCopy(r.db.Exec(`UPDATE status_head SET revision = ?, incident_revision = ?`, revision, revision).Error)
}
