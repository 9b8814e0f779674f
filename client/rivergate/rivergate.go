// Package rivergate applies a portal's job gate to River's workers.
//
// A job's kind is its type, so "payments.settle" belongs to the scope
// "payments". A deferred job is snoozed, which frees its worker and spends no
// attempt. While the system is degraded, each job waits before it runs.
package rivergate

import (
	"context"
	"math/rand/v2"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"github.com/statusportal/portal/client"
	"github.com/statusportal/portal/domain/status"
)

const defaultMaxSnooze = 10 * time.Second

// Middleware is the job gate, for [river.Config.Middleware].
type Middleware struct {
	river.MiddlewareDefaults

	watcher   *client.Watcher
	maxSnooze time.Duration
	kinds     map[string]Hints
}

var _ rivertype.WorkerMiddleware = (*Middleware)(nil)

// An Option configures [New].
type Option func(*Middleware)

// WithMaxSnooze sets the longest that a deferred job sleeps before it is judged
// again, which bounds its delay after a lock is lifted early. Each snooze
// writes to the database. The default is 10 seconds, and the least is one.
func WithMaxSnooze(limit time.Duration) Option {
	return func(m *Middleware) { m.maxSnooze = max(limit, time.Second) }
}

// WithKind gives hints for every job of a kind. Those in a job's args win.
func WithKind(kind string, hints Hints) Option {
	return func(m *Middleware) { m.kinds[kind] = hints }
}

// New returns a middleware that judges jobs by the watcher's status.
func New(watcher *client.Watcher, options ...Option) *Middleware {
	m := &Middleware{watcher: watcher, maxSnooze: defaultMaxSnooze, kinds: map[string]Hints{}}
	for _, option := range options {
		option(m)
	}
	return m
}

// Work runs, delays or snoozes a job. One whose explicit scope does not exist
// fails with [client.ErrUnknownScope], and River retries it as usual.
func (m *Middleware) Work(ctx context.Context, row *rivertype.JobRow, doInner func(context.Context) error) error {
	job, err := m.describe(row)
	if err != nil {
		return err
	}
	decision, err := m.watcher.Job(job)
	if err == nil && decision.Decision == status.ExecuteWithBackoff {
		// The delay holds the worker, which is what slows the queue down.
		select {
		case <-time.After(time.Duration(decision.DelayMs) * time.Millisecond):
		case <-ctx.Done():
			// The job has not begun, so a shutdown must not cost it an attempt.
			return river.JobSnooze(0)
		}
		// A lock may have come meanwhile.
		decision, err = m.watcher.Job(job)
	}

	switch {
	case err != nil:
		return err
	case decision.Decision == status.Defer:
		return river.JobSnooze(m.snooze(time.Duration(*decision.RetryAfterSeconds) * time.Second))
	default:
		return doInner(ctx)
	}
}

// snooze spreads a backlog out, so that it does not crowd out other jobs each time it wakes.
func (m *Middleware) snooze(retryAfter time.Duration) time.Duration {
	return min(retryAfter, m.maxSnooze-rand.N(m.maxSnooze/2)) //nolint:gosec // Jitter need not be secret.
}
