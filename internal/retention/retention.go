// Package retention deletes what the database need no longer keep, so that its
// size levels off. Uptime, alerts, escalation and notices bound their own tables.
package retention

import (
	"context"
	"errors"
	"time"

	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/config"
	"github.com/statusportal/portal/internal/jobs"
	"github.com/statusportal/portal/internal/store"
)

const (
	interval = 10 * time.Minute
	// batchSize is how many rows one transaction deletes, and so all that a write can wait for.
	batchSize = 200
	// maxSweep is how long a sweep runs. What it leaves is for the next.
	maxSweep = jobs.Timeout - 5*time.Second

	failedSignIn = "signin.fail"
)

type sweepJob struct{ Limits config.Retention }

func (sweepJob) Kind() string { return "retention_sweep" }

// Schedule has one replica sweep now and at intervals. A later call replaces the limits.
func Schedule(runner *jobs.Runner, limits config.Retention) {
	runner.Every(interval, sweepJob{limits})
}

// Handle lets a runner work the sweeps. Call it before the runner runs.
func Handle(runner *jobs.Runner, db *store.Store) {
	jobs.Handle(runner, func(ctx context.Context, job sweepJob) error {
		ctx, cancel := context.WithTimeout(ctx, maxSweep)
		defer cancel()
		if err := Sweep(ctx, db, job.Limits, time.Now()); ctx.Err() == nil {
			return err
		}
		return nil
	})
}

// A search finds one batch of rows that are past a limit.
type search func(*store.Tx) (store.Leftovers, error)

// Sweep deletes all that is past its limit at now, and mends the subscribers'
// counts. If neither is needed, and no limit is new, it writes nothing.
func Sweep(ctx context.Context, db *store.Store, stated config.Retention, now time.Time) error {
	limits, err := settleLimits(ctx, db, stated)
	if err != nil {
		return err
	}
	var failures []error
	for _, find := range searches(limits, now) {
		failures = append(failures, drain(ctx, db, find))
	}
	return errors.Join(append(failures, mendCounts(ctx, db))...)
}

// mendCounts takes the writers' turn only if the counts do not add up.
func mendCounts(ctx context.Context, db *store.Store) error {
	var addUp bool
	err := db.View(ctx, func(tx *store.Tx) (err error) {
		addUp, err = tx.SubscriberCountsAddUp()
		return err
	})
	if err != nil || addUp {
		return err
	}
	return db.Update(ctx, (*store.Tx).RecountSubscribers)
}

func searches(limits config.Retention, now time.Time) []search {
	daysAgo := func(days int) time.Time { return now.AddDate(0, 0, -days) }
	automatic := []status.Trigger{status.DependencyHealthChange, status.AlertFiring, status.AlertResolved}
	return []search{
		func(tx *store.Tx) (store.Leftovers, error) { return tx.ExpiredCredentials(now, batchSize) },
		func(tx *store.Tx) (store.Leftovers, error) { return tx.ExpiredLinks(now, batchSize) },
		func(tx *store.Tx) (store.Leftovers, error) { return tx.ExpiredReceipts(now, batchSize) },
		func(tx *store.Tx) (store.Leftovers, error) {
			return tx.OldHistory(daysAgo(limits.HistoryDays), batchSize)
		},
		func(tx *store.Tx) (store.Leftovers, error) { return tx.OldAudit(daysAgo(limits.AuditDays), batchSize) },
		// What machines and strangers cause is counted apart, so that it never pushes out what operators did.
		func(tx *store.Tx) (store.Leftovers, error) {
			return tx.SurplusHistory(automatic, limits.AutomaticEntries, batchSize)
		},
		func(tx *store.Tx) (store.Leftovers, error) {
			return tx.SurplusAudit(failedSignIn, limits.FailedSignIns, batchSize)
		},
	}
}

// drain leaves the writers' turn to others while it looks for each next batch.
func drain(ctx context.Context, db *store.Store, find search) error {
	for {
		var batch store.Leftovers
		err := db.View(ctx, func(tx *store.Tx) (err error) {
			batch, err = find(tx)
			return err
		})
		if err != nil || batch.Len() == 0 {
			return err
		}
		if err := db.Update(ctx, func(tx *store.Tx) error { return tx.Discard(batch) }); err != nil || batch.Len() < batchSize {
			return err
		}
	}
}
