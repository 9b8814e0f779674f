package client

import (
	"context"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/statusportal/portal/domain/status"
)

// firstRetry is short, as most sockets are lost to a restart that another replica covers.
const firstRetry = 200 * time.Millisecond

// follow keeps a socket open until ctx ends, and polls whenever it has none.
func (w *Watcher) follow(ctx context.Context) {
	defer close(w.done)
	defer w.loseContact(ErrStopped)
	defer w.cancel()

	// Polling runs beside the attempts, so that an upgrade that hangs does not delay it.
	stopPolling := w.startPolling(ctx)
	defer func() { stopPolling() }()

	retry := backoff{limit: w.settings.heartbeat}
	for {
		var openedAt time.Time
		err := w.feed.listen(ctx, w.confirm, func(view *status.PublicView, now time.Time) error {
			if openedAt.IsZero() {
				stopPolling()
				openedAt = now
			}
			// An older revision ends the socket, as the next may reach a replica that does not lag.
			return w.accept(view, true, now)
		})
		if ctx.Err() != nil {
			return
		}
		w.settings.logger.Debug("no socket to the portal", "error", err)
		if !openedAt.IsZero() {
			w.reportLoss(err)
			stopPolling = w.startPolling(ctx)
			if time.Since(openedAt) > w.settings.heartbeat {
				retry.reset()
			}
		}
		if !retry.wait(ctx) {
			return
		}
	}
}

// startPolling returns a function that ends the polling and waits for that, so
// that no late answer overwrites a push of the same revision.
func (w *Watcher) startPolling(ctx context.Context) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var poller sync.WaitGroup
	poller.Go(func() {
		for pace := (backoff{limit: w.settings.heartbeat}); pace.wait(ctx); {
			view, err := w.feed.fetch(ctx)
			if err == nil {
				err = w.accept(view, false, time.Now())
			}
			if err != nil && ctx.Err() == nil {
				w.reportLoss(err)
			}
		}
	})
	return func() {
		cancel()
		poller.Wait()
	}
}

// A backoff doubles a delay up to a limit.
type backoff struct{ delay, limit time.Duration }

// wait sleeps for half to all of the next delay, so that a fleet does not
// return in step. It reports false if ctx ended first.
func (b *backoff) wait(ctx context.Context) bool {
	b.delay = min(max(2*b.delay, firstRetry), b.limit)
	select {
	case <-time.After(b.delay - rand.N(b.delay)/2): //nolint:gosec // Jitter need not be secret.
		return true
	case <-ctx.Done():
		return false
	}
}

func (b *backoff) reset() { b.delay = 0 }
