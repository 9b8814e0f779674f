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
