package fleet

import (
	"context"
	"slices"
	"sync"
	"time"
)

const (
	// advanceInterval is how late a transition that time causes may come.
	advanceInterval = 100 * time.Millisecond
	// pollInterval is how soon another replica's change is noticed.
	pollInterval = 250 * time.Millisecond
	// calmInterval stands in for both while nobody is above normal. A transition cuts it short.
	calmInterval = 5 * time.Second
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
	loops.Go(func() { f.keepTime(ctx) })
	loops.Go(func() { f.renewRations(ctx) })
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

func (f *Fleet) keepTime(ctx context.Context) {
	for pause(ctx, advanceInterval, nil) {
		for _, s := range f.sources() {
			s.engine.Advance()
		}
		if f.isCalm() {
			pause(ctx, calmInterval, f.stirred)
		}
	}
}

func (f *Fleet) renewRations(ctx context.Context) {
	for pause(ctx, rationPeriod, nil) {
		for _, s := range f.sources() {
			s.rations.renew(ctx)
		}
	}
}

// isCalm reports that nobody is above normal in any source.
func (f *Fleet) isCalm() bool {
	return !slices.ContainsFunc(f.sources(), func(s *source) bool { return !s.board.isClear() })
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
		case !f.options.Store.IsShared() && f.isCalm():
			pause(ctx, calmInterval, f.syncSooner)
		default:
			pause(ctx, pollInterval, f.syncSooner)
		}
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
