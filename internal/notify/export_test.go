package notify

import (
	"context"
	"errors"
	"slices"

	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/store"
)

// Enlist subscribes addresses without their confirming.
func (n *Notifier) Enlist(ctx context.Context, addresses []string, components ...string) error {
	for chunk := range slices.Chunk(addresses, 2000) {
		err := n.store.Update(ctx, func(tx *store.Tx) error {
			for _, address := range chunk {
				subscriber, err := n.enlist(tx, address)
				if err == nil && len(components) > 0 {
					err = tx.ChooseComponents(subscriber.ID, components)
				}
				if err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// Sweep does the periodic work now.
func (n *Notifier) Sweep(ctx context.Context) error { return n.sweep(ctx, sweepJob{}) }

// RemindOfWhatIsDue does what the jobs of the reminders that are due will.
func (n *Notifier) RemindOfWhatIsDue(ctx context.Context, facts status.Facts) (err error) {
	for _, r := range remindersOf(facts) {
		if !r.dueAt().After(n.now()) {
			err = errors.Join(err, n.remind(ctx, r))
		}
	}
	return err
}

// Reminders returns, for each reminder that holds now, a function that does what its job will.
func (n *Notifier) Reminders(ctx context.Context) (fire []func() error, err error) {
	err = n.store.View(ctx, func(tx *store.Tx) error {
		facts, err := tx.Facts()
		for _, r := range remindersOf(facts) {
			fire = append(fire, func() error { return n.remind(ctx, r) })
		}
		return err
	})
	return fire, err
}
