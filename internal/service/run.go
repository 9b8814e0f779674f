package service

import (
	"context"
	"time"

	"golang.org/x/sync/errgroup"
)

const (
	// longestTick keeps generatedAt under a minute old, also behind a cache.
	longestTick = 30 * time.Second
	// verdictPatience is how long a probe's verdict waits to be stored before it is shown anyway.
	verdictPatience = 250 * time.Millisecond
)

// Run keeps the status current until ctx ends, or the database turns out to be
// one that this portal cannot use. The clock has a loop of its own, so that a
// database that hangs cannot stop a countdown or a start.
func (s *Service) Run(ctx context.Context) error {
	loops, ctx := errgroup.WithContext(ctx)
	loops.Go(func() error { return repeat(ctx, s.syncSooner, s.untilSync, s.sync) })
	loops.Go(func() error { return repeat(ctx, s.tickSooner, s.untilTick, s.tick) })
	err := loops.Wait()

	farewell, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
	defer cancel()
	s.MarkAlive(farewell)
	s.save()
	return err
}

// tick publishes what time alone has changed.
func (s *Service) tick(context.Context) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.publishLocked()
	return nil
}

// untilTick returns the time until the public view changes by itself.
func (s *Service) untilTick() time.Duration {
	situation := s.situation.Load()
	if situation == nil {
		return longestTick
	}
	if s.hasUnshownVerdict.Load() {
		return verdictPatience
	}
	view := situation.Public
	next := view.NextTick(view.GeneratedAt.Add(longestTick))
	consider := func(at time.Time) {
		if at.After(view.GeneratedAt) && at.Before(next) {
			next = at
		}
	}
	for _, window := range situation.Facts.Windows {
		consider(window.StartsAt)
		consider(window.Term.End())
	}
	for _, pause := range situation.Facts.Pauses {
		consider(pause.Term.End())
	}
	return next.Sub(s.now())
}

// repeat does work each time the wait runs out. A nudge has the wait worked out
// again, and can only shorten it.
func repeat(ctx context.Context, nudged <-chan struct{}, wait func() time.Duration, work func(context.Context) error) error {
	for ctx.Err() == nil {
		deadline := time.Now().Add(wait())
		for time.Now().Before(deadline) {
			select {
			case <-ctx.Done():
				return nil
			case <-nudged:
				deadline = time.Now().Add(min(time.Until(deadline), wait()))
			case <-time.After(time.Until(deadline)):
			}
		}
		if err := work(ctx); err != nil {
			return err
		}
	}
	return nil
}
