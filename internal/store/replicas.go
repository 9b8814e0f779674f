package store

import (
	"context"
	"time"

	"gorm.io/gorm/clause"
)

// A Replica is a running portal, as it last described itself. Only PostgreSQL
// has any, and its clock alone times them.
type Replica struct {
	// ID is that of its River client, and new at each start.
	ID string
	// Place stays the same across its restarts.
	Place         string
	Name, Version string
	// SchemaVersion is the newest that its binary knows.
	SchemaVersion int64
	ConfigDigest  string
	StartedAt     time.Time
	SeenAt        time.Time
	// Revision is the one that it serves, and Lags reports that it has trailed the stored one for a while.
	Revision       int64
	Lags, Stopping bool
	// ReportSerial rises with each report of its probes.
	ReportSerial int64
	// RefreshAsked is the last ticket that it drew, and RefreshAnswered the highest that it has probed for.
	RefreshAsked, RefreshAnswered int64
}

type replicaRow struct {
	Replica `gorm:"embedded"`

	Setup string
}

func (replicaRow) TableName() string { return "replicas" }

type probeReportRow struct {
	Replica string `gorm:"primaryKey"`
	Report  []byte
}

func (probeReportRow) TableName() string { return "probe_reports" }

// UpdateReplicas is [Store.Update] for what replicas say of themselves. It does
// not wait for writers, so that a busy portal is not taken for one that is gone.
func (s *Store) UpdateReplicas(ctx context.Context, change func(*Tx) error) error {
	return s.transactIfPresent(ctx, transactionTimeout, s.reader, nil, func(tx *Tx) error {
		if err := tx.db.Exec("SELECT " + limitIdleTransaction).Error; err != nil {
			return err
		}
		return change(tx)
	})
}

// Clock returns the database's time at the start of the transaction.
func (tx *Tx) Clock() (now time.Time, err error) {
	err = tx.db.Raw(`SELECT now()`).Scan(&now).Error
	return now.UTC(), err
}

// PutReplica lists a replica with its setup, in place of any that ran in its place before.
func (tx *Tx) PutReplica(replica Replica, setup string) error {
	if err := tx.deleteReplicas("place = ? AND started_at < ?", replica.Place, replica.StartedAt); err != nil {
		return err
	}
	return tx.db.Clauses(clause.OnConflict{UpdateAll: true}).Create(&replicaRow{replica, setup}).Error
}

// TouchReplica stores what changes while a replica runs. It reports false if
// the replica is not listed, or is listed with another configuration.
func (tx *Tx) TouchReplica(replica Replica) (found bool, err error) {
	update := tx.db.Model(&replicaRow{}).Where("id = ? AND config_digest = ?", replica.ID, replica.ConfigDigest).
		Select("seen_at", "revision", "lags", "stopping", "report_serial", "refresh_asked", "refresh_answered").
		Updates(&replicaRow{Replica: replica})
	return update.RowsAffected > 0, update.Error
}

// Replicas returns all that are listed, the longest running first.
func (tx *Tx) Replicas() ([]Replica, error) {
	return find(tx.db.Omit("setup").Order("started_at, id"), func(row replicaRow) Replica {
		row.StartedAt, row.SeenAt = row.StartedAt.UTC(), row.SeenAt.UTC()
		return row.Replica
	})
}

// ReplicaSetup returns the setup that goes with a configuration; empty if no replica has it.
func (tx *Tx) ReplicaSetup(configDigest string) (string, error) {
	return findOrZero(tx.db.Where("config_digest = ?", configDigest), func(row replicaRow) string { return row.Setup })
}

// DeleteOwnReplica takes the caller off the list. It waits for the row, which
// a check-in that was cut off holds until the server notices.
func (tx *Tx) DeleteOwnReplica(id string) error {
	return tx.db.Where("id = ?", id).Delete(&replicaRow{}).Error
}

// DeleteReplica takes another replica off the list.
func (tx *Tx) DeleteReplica(id string) error { return tx.deleteReplicas("id = ?", id) }

// deleteReplicas leaves a row for later if a portal froze while writing it.
func (tx *Tx) deleteReplicas(condition string, args ...any) error {
	unlocked := tx.db.Model(&replicaRow{}).Select("id").Where(condition, args...).
		Clauses(clause.Locking{Strength: clause.LockingStrengthUpdate, Options: clause.LockingOptionsSkipLocked})
	return tx.db.Where("id IN (?)", unlocked).Delete(&replicaRow{}).Error
}

// PutProbeReport replaces a replica's report.
func (tx *Tx) PutProbeReport(replica string, report []byte) error {
	return tx.db.Clauses(clause.OnConflict{UpdateAll: true}).Create(&probeReportRow{replica, report}).Error
}

// ProbeReport returns a replica's report; nil if it has none.
func (tx *Tx) ProbeReport(replica string) ([]byte, error) {
	return findOrZero(tx.db.Where("replica = ?", replica), func(row probeReportRow) []byte { return row.Report })
}
