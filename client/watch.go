package client

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/statusportal/portal/domain/status"
)

// A Watcher holds a portal's latest status, and enforces it. Out of contact it
// keeps that status, locks included. It is safe for concurrent use.
type Watcher struct {
	settings watchSettings
	feed     *feed
	cancel   context.CancelFunc
	done     chan struct{}
	// current is read without the lock, and replaced with it.
	current atomic.Pointer[snapshot]

	mu sync.Mutex
	// confirmedAt is when the portal last vouched for the current status.
	confirmedAt time.Time
	pushed      bool
	// lost is why the watcher is out of contact; nil while it is not.
	lost error
	// behindSince is when the portal began to serve an older revision; zero if it does not.
	behindSince time.Time
	listeners   map[listener]struct{}
}

// Watch follows the portal at baseURL, which may have a sub-path, until ctx ends.
//
// It returns once it has a first status. If none comes within the start
// timeout, it fails with [ErrNoStatus], unless [WithFallback] was given. It
// fails with [ErrUnknownScope] if the portal lacks a scope of [WithScopePaths].
func Watch(ctx context.Context, baseURL string, options ...Option) (*Watcher, error) {
	settings, err := newWatchSettings(options)
	if err != nil {
		return nil, fmt.Errorf("watch the portal: %w", err)
	}
	feed, err := newFeed(baseURL, settings)
	if err != nil {
		return nil, fmt.Errorf("watch the portal: %w", err)
	}

	now := time.Now()
	ctx, cancel := context.WithCancel(ctx)
	w := &Watcher{
		settings: settings, feed: feed, cancel: cancel, done: make(chan struct{}),
		confirmedAt: now, lost: errNoAnswer, listeners: map[listener]struct{}{},
	}
	fallback := newSnapshot(settings.fallback.view(now), settings.routes)
	fallback.isFallback = true
	w.current.Store(fallback)
	go w.follow(ctx)

	if err := w.awaitFirst(ctx, fallback); err != nil {
		w.cancel()
		<-w.done
		return nil, fmt.Errorf("watch %s: %w", baseURL, err)
	}
	return w, nil
}

func (w *Watcher) awaitFirst(ctx context.Context, fallback *snapshot) error {
	select {
	case <-fallback.replaced:
	case <-time.After(w.settings.startTimeout):
	case <-ctx.Done():
		return fmt.Errorf("%w: %w", ErrNoStatus, ctx.Err())
	}

	contact := w.Contact()
	switch {
	case !contact.Fallback:
		return w.CheckScopes()
	case w.settings.fallback == noFallback:
		return fmt.Errorf("%w within %s: %w", ErrNoStatus, w.settings.startTimeout, contact.Err)
	default:
		w.settings.logger.Warn("no status from the portal: using the fallback",
			"refusesWrites", w.settings.fallback == RefuseWrites, "error", contact.Err)
		return nil
	}
}

// Status returns the status that is being enforced. It is shared: never modify
// it. Its RetryAfterSeconds counts from its GeneratedAt.
func (w *Watcher) Status() *status.PublicView { return w.current.Load().gate.View() }

// Banner returns what to show the application's users of [Watcher.Status].
func (w *Watcher) Banner() status.Banner { return w.Status().Banner() }

// Done is closed once the watcher's context has ended and its connections are
// closed. The watcher goes on enforcing its last status.
func (w *Watcher) Done() <-chan struct{} { return w.done }
