package store

import "time"

// markersRow is the one row of what changes without a change to the status.
type markersRow struct {
	ID                 int
	AliveAt            *time.Time
	CredentialsVersion string
}

func (markersRow) TableName() string { return "markers" }

// AliveAt returns when a portal last said that it was running; zero for never.
func (tx *Tx) AliveAt() (time.Time, error) {
	var row markersRow
	err := tx.db.Take(&row).Error
	return fromNullable(row.AliveAt), err
}

// SetAliveAt says that a portal is running.
func (tx *Tx) SetAliveAt(now time.Time) error {
	return tx.db.Model(&markersRow{ID: 1}).Update("alive_at", now.UTC()).Error
}

// RetentionLimits are those that a configuration last stated. One that none ever did is zero.
type RetentionLimits struct {
	HistoryDays, AuditDays, AutomaticEntries, FailedSignIns int
}

// RetentionLimits returns what [Tx.SetRetentionLimits] stored.
func (tx *Tx) RetentionLimits() (limits RetentionLimits, err error) {
	err = tx.db.Table(markersRow{}.TableName()).Take(&limits).Error
	return limits, err
}

// SetRetentionLimits stores those of the limits that are not zero.
func (tx *Tx) SetRetentionLimits(limits RetentionLimits) error {
	return tx.db.Table(markersRow{}.TableName()).Where("id = 1").Updates(limits).Error
}
