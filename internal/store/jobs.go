package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/rivermigrate"
)

// JobDriver returns River's driver for this database.
func (s *Store) JobDriver() riverdriver.Driver[*sql.Tx] { return s.dialect.jobDriver(s.jobs) }

// IsShared reports whether several portals may be using the database.
func (s *Store) IsShared() bool { return s.dialect.isShared }

// SQL returns the transaction as River takes it.
func (tx *Tx) SQL() (context.Context, *sql.Tx) {
	// It is of this type unless GORM's PrepareStmt is turned on.
	return tx.db.Statement.Context, tx.db.Statement.ConnPool.(*sql.Tx)
}

// MigrateJobs brings River's tables up to date. River takes no lock for that,
// so this holds the one of [Store.Migrate].
func (s *Store) MigrateJobs(ctx context.Context) (err error) {
	migrator, err := rivermigrate.New(s.JobDriver(), &rivermigrate.Config{Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		return err
	}
	if result, err := migrator.Validate(ctx, nil); err == nil && result.OK {
		return nil
	}
	if s.dialect.migrationLock != nil {
		locker, lockErr := s.dialect.migrationLock()
		if lockErr == nil {
			lockErr = locker.Lock(ctx, s.jobs)
		}
		if lockErr != nil {
			return fmt.Errorf("wait for another portal's migration: %w", lockErr)
		}
		defer func() { err = errors.Join(err, locker.Unlock(ctx, s.jobs)) }()
	}
	_, err = migrator.Migrate(ctx, rivermigrate.DirectionUp, nil)
	return err
}

// ReleaseJobs makes jobs that were left running available at once.
func (tx *Tx) ReleaseJobs(ids []int64) error {
	return tx.db.Exec(`UPDATE river_job SET state = 'available' WHERE state = 'running' AND id IN ?`, ids).Error
}

// DeposeJobLeader ends the lead of a River client whose id has this prefix.
func (tx *Tx) DeposeJobLeader(idPrefix string) error {
	return tx.db.Exec(`DELETE FROM river_leader WHERE leader_id LIKE ?`, idPrefix+"%").Error
}

// JobLeader returns the id of the River client that leads; empty if none does.
func (tx *Tx) JobLeader(now time.Time) (string, error) {
	type leaderRow struct {
		LeaderID  string
		ExpiresAt time.Time
	}
	return findOrZero(tx.db.Table("river_leader"), func(r leaderRow) string {
		if r.ExpiresAt.Before(now) {
			return ""
		}
		return r.LeaderID
	})
}
