package fleet

import (
	"context"
	"sync"
	"time"
)

const (
	// advanceInterval is how late a transition that time causes may come.
	advanceInterval = 100 * time.Millisecond
	// pollInterval is how soon another replica's change is noticed.
	pollInterval = 250 * time.Millisecond
	// After a write the database is left to others for restFactor times as long, within these bounds.
	restFactor                = 3
	shortestRest, longestRest = 50 * time.Millisecond, 500 * time.Millisecond
	// farewellTimeout is how long a portal that stops goes on storing its levels.
	farewellTimeout = 3 * time.Second
)

// Run keeps the levels current and stored until ctx ends. The clock has loops
// of its own, so that a database that hangs cannot prolong a block.
func (f *Fleet) Run(ctx context.Context) {
	var loops sync.WaitGroup
	loops.Go(func() { f.every(ctx, advanceInterval, func(s *source) { s.engine.Advance() }) })
	loops.Go(func() { f.every(ctx, rationPeriod, func(s *source) { s.rations.renew(ctx) }) })
	f.keepInSync(ctx)
	loops.Wait()

	farewell, cancel := context.WithTimeout(context.WithoutCancel(ctx), farewellTimeout)
	defer cancel()
	for _, s := range f.sources() {
		s.rations.renew(farewell)
		s.board.discard()
	}
	for wrote := true; wrote; {
		wrote, _ = f.Sync(farewell) // Nothing could be done about an error now.
	}
}

func (f *Fleet) every(ctx context.Context, interval time.Duration, work func(*source)) {
	for pause(ctx, interval, nil) {
		for _, s := range f.sources() {
			work(s)
		}
	}
}

func (f *Fleet) keepInSync(ctx context.Context) {
	components := degrader{alerts: f.options.Alerts}
	for wasFailing := false; ctx.Err() == nil; {
		began := time.Now()
		wrote, err := f.Sync(ctx)
		if err == nil {
			// Straight after a sync, when every replica would decide the same.
			err = components.show(ctx, f.degraded())
		}
		if err != nil && !wasFailing && ctx.Err() == nil {
			f.options.Logger.WarnContext(ctx, "cannot store or share escalation levels; they still apply from memory", "error", err)
		}
		wasFailing = err != nil

		switch {
		case err != nil:
			pause(ctx, pollInterval, nil)
		case wrote:
			pause(ctx, min(max(restFactor*time.Since(began), shortestRest), longestRest), nil)
		default:
			pause(ctx, pollInterval, f.syncSooner)
		}
	}
}

func (f *Fleet) nudge() {
	select {
	case f.syncSooner <- struct{}{}:
	default:
	}
}

// pause waits out a duration or a nudge, and reports whether ctx is still going.
func pause(ctx context.Context, duration time.Duration, nudged <-chan struct{}) bool {
	select {
	case <-ctx.Done():
	case <-nudged:
	case <-time.After(duration):
	}
	return ctx.Err() == nil
}
