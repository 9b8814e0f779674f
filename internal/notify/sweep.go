package notify

import (
	"context"
	"errors"
	"time"

	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/store"
)

const (
	sweepInterval = 5 * time.Minute
	// Deliveries that are over are kept for so long, and at most so many.
	keptFor, keptDeliveries = 30 * 24 * time.Hour, 10_000
	// maxRevived keeps a sweep's transaction short.
	maxRevived = 200
)

// A sweepJob removes what has expired, and makes up for jobs that are missing,
// as they are after a restore or when a destination is added.
type sweepJob struct{}

func (sweepJob) Kind() string { return "notice_sweep" }

func (n *Notifier) sweep(ctx context.Context, _ sweepJob) error {
	now := n.now()
	pruned := n.store.Update(ctx, func(tx *store.Tx) error {
		// A notice outlives its deliveries by a while, so that a reminder is not sent again.
		return errors.Join(
			tx.PruneSubscriptionRequests(now),
			tx.PruneDeliveries(now.Add(-keptFor), keptDeliveries),
			tx.PruneNotices(now.Add(-maxAge)),
		)
	})
	return errors.Join(pruned, n.store.Update(ctx, func(tx *store.Tx) error { return n.revive(tx, now) }))
}

func (n *Notifier) revive(tx *store.Tx, now time.Time) error {
	heads, err := tx.NextDeliveries(maxRevived)
	if err != nil {
		return err
	}
	for _, head := range heads {
		if err := n.startNext(tx, head.Destination); err != nil {
			return err
		}
	}
	p := n.plan.Load()
	if p.isEmpty() {
		return nil
	}
	facts, err := tx.Facts()
	if err != nil {
		return err
	}
	return n.planReminders(tx, p, status.Facts{}, facts, now)
}
