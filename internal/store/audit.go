package store

import (
	"time"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/redact"
)

type auditRow struct {
	ID      int64
	At      time.Time
	Actor   actorColumns `gorm:"embedded;embeddedPrefix:actor_"`
	Address string
	Action  string
	Target  string
	Detail  redact.Text
}

func (auditRow) TableName() string { return "audit_entries" }

func (r auditRow) entry() access.AuditEntry {
	return access.AuditEntry{
		ID: r.ID, At: r.At.UTC(), Actor: access.Actor(r.Actor), Address: r.Address,
		Action: r.Action, Target: r.Target, Detail: r.Detail,
	}
}

// AppendAudit adds an entry to the audit trail.
func (tx *Tx) AppendAudit(entry access.AuditEntry) error {
	return tx.db.Create(&auditRow{
		At: entry.At.UTC(), Actor: actorColumns(entry.Actor), Address: entry.Address,
		Action: entry.Action, Target: entry.Target, Detail: entry.Detail,
	}).Error
}

// Audit returns a page of the audit trail.
func (tx *Tx) Audit(page Page) ([]access.AuditEntry, error) {
	return find(tx.db.Scopes(page.scope), auditRow.entry)
}
