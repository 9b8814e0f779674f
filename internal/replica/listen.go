package replica

import (
	"context"
	"errors"
	"sync"

	"github.com/statusportal/portal/internal/store"
)

// listen acts on the others' signals, and connects again whenever it must.
func (r *Replica) listen(ctx context.Context) {
	// Following has a goroutine of its own, so that a burst of changes is read as one.
	changed := make(chan struct{}, 1)
	var follower sync.WaitGroup
	defer follower.Wait()
	defer close(changed)
	follower.Go(func() {
		for range changed {
			r.options.Service.Follow(ctx)
		}
	})

	for failures := 0; ctx.Err() == nil; sleep(ctx, r.options.Interval) {
		err := r.options.Listen(ctx, func(signal store.Signal) {
			failures = 0
			r.hear(signal, changed)
		})
		if errors.Is(err, store.ErrPooled) {
			r.options.Logger.Info("the database is behind a pooler, so other replicas' changes take up to a second to show here; " +
				"a direct database URL makes that immediate")
			return
		}
		// The first may be the start of an outage, which the service reports.
		if !r.options.Store.IsAway() {
			failures++
		}
		if failures == silentAfter && !r.options.Store.IsAway() {
			r.options.Logger.Warn("cannot listen for other replicas' changes, so they take up to a second to show here", "cause", err.Error())
		}
	}
}

func (r *Replica) hear(signal store.Signal, changed chan<- struct{}) {
	switch signal {
	case store.StatusChanged:
		select {
		case changed <- struct{}{}:
		default:
		}
	case store.ReplicasChanged:
		r.Hurry()
	case store.BeatsChanged:
		r.options.Probes.ReloadBeats()
	}
}
