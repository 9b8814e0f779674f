package client

import (
	"errors"
	"time"
)

var errNoAnswer = errors.New("it has not answered")

// A Contact says how far a watcher's status can be trusted.
type Contact struct {
	// Age is the time since the portal last confirmed the status, by a push, a
	// poll or the answer to a ping. Under a fallback it counts from [Watch].
	Age time.Duration
	// Err is why the watcher is out of contact; nil while it is not.
	Err error
	// Pushed reports that a socket is open, so that changes arrive at once.
	Pushed bool
	// Fallback reports that no status has come yet.
	Fallback bool
}

// Contact returns how the watcher is doing, for a health check or a metric.
func (w *Watcher) Contact() Contact {
	w.mu.Lock()
	defer w.mu.Unlock()
	return Contact{Age: time.Since(w.confirmedAt), Err: w.lost, Pushed: w.pushed, Fallback: w.current.Load().isFallback}
}

// confirm notes that the socket is alive, and so has brought every change.
func (w *Watcher) confirm(now time.Time) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.confirmedAt = now
}

// loseContact records why the status is being held, and reports whether that is news.
func (w *Watcher) loseContact(cause error) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	// A portal that is back with an older revision would otherwise seem to be still away.
	isNews := w.lost == nil || errors.Is(cause, ErrOlderRevision) && !errors.Is(w.lost, ErrOlderRevision)
	w.lost, w.pushed = cause, false
	return isNews
}

// reportLoss logs what is news, and not each attempt.
func (w *Watcher) reportLoss(cause error) {
	if w.loseContact(cause) {
		w.settings.logger.Warn("out of contact with the portal: holding its last status", "state", w.Status().State, "error", cause)
	}
}
