package client

import (
	"fmt"
	"reflect"
	"time"

	"github.com/statusportal/portal/domain/status"
)

// resetAfter is how long a portal must serve an older revision before it is
// believed. A replica that reaches its database catches up within seconds, so
// by then the database itself has been replaced.
const resetAfter = time.Minute

// A snapshot is one status, prepared for enforcement. It is never modified once shared.
type snapshot struct {
	gate       *status.Gate
	isFallback bool
	// stateHeader is shared by all answers, which saves each an allocation.
	stateHeader []string
	// replaced is closed when there is a newer snapshot.
	replaced chan struct{}
}

func newSnapshot(view *status.PublicView, routes status.Routes) *snapshot {
	return &snapshot{
		gate:        status.NewGate(view, routes),
		stateHeader: []string{string(view.State)},
		replaced:    make(chan struct{}),
	}
}

// accept makes a view the current status, unless it is older. Only one
// goroutine calls it at a time: polling ends before a push is accepted.
func (w *Watcher) accept(view *status.PublicView, pushed bool, now time.Time) error {
	previous, next := w.current.Load(), newSnapshot(view, w.settings.routes)
	held := previous.gate.View()
	changed := previous.isFallback || !sameContent(held, view)

	w.mu.Lock()
	if view.Revision < held.Revision && !w.wasResetLocked(view, now) {
		w.mu.Unlock()
		return fmt.Errorf("%w: %d after %d", ErrOlderRevision, view.Revision, held.Revision)
	}
	wasLost := w.lost != nil && !previous.isFallback
	w.confirmedAt, w.pushed, w.lost, w.behindSince = now, pushed, nil, time.Time{}
	w.current.Store(next)
	close(previous.replaced)
	if changed {
		w.announceLocked(held.State, view)
	}
	w.mu.Unlock()

	logger := w.settings.logger
	if wasLost {
		logger.Info("in contact with the portal again", "state", view.State)
	}
	if view.Revision < held.Revision {
		logger.Warn("the portal was reset: following its older revision", "from", held.Revision, "to", view.Revision)
	}
	if err := w.CheckScopes(); changed && err != nil {
		logger.Error("no pause can apply to some scope paths", "error", err)
	}
	return nil
}

// wasResetLocked notes an older view, and reports whether to believe it.
func (w *Watcher) wasResetLocked(older *status.PublicView, now time.Time) bool {
	switch {
	case older.Stale:
		// A replica without its database can lag for any length of time.
		w.behindSince = time.Time{}
		return false
	case w.behindSince.IsZero():
		w.behindSince = now
	}
	return now.Sub(w.behindSince) >= resetAfter
}

// sameContent ignores what changes with the clock alone.
func sameContent(a, b *status.PublicView) bool {
	aligned := *b
	aligned.GeneratedAt, aligned.RetryAfterSeconds = a.GeneratedAt, a.RetryAfterSeconds
	return reflect.DeepEqual(a, &aligned)
}
