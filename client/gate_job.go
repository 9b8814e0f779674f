package client

import (
	"context"
	"fmt"
	"time"

	"github.com/statusportal/portal/domain/status"
)

// Job is the job gate: it says whether to run a job now, back off or defer it.
// It fails if the job has no type, or with [ErrUnknownScope].
func (w *Watcher) Job(job status.Job) (status.JobDecision, error) {
	return w.current.Load().judgeJob(job)
}

// Wait returns nil once a job may run. While the job is deferred it waits for
// the push that frees it, and while the system is degraded it sleeps the
// back-off delay. It fails like [Watcher.Job], with ctx's error, or with
// [ErrStopped] if the job is deferred and no push can come any more.
func (w *Watcher) Wait(ctx context.Context, job status.Job) error {
	// backedOff outlives a push, so that frequent changes cannot starve a job.
	var backedOff <-chan time.Time
	for ctx.Err() == nil {
		current := w.current.Load()
		decision, err := current.judgeJob(job)
		if err != nil {
			return err
		}
		var stopped <-chan struct{}
		switch decision.Decision {
		case status.Execute:
			return nil
		case status.ExecuteWithBackoff:
			if backedOff == nil {
				backedOff = time.After(time.Duration(decision.DelayMs) * time.Millisecond)
			}
		case status.Defer:
			backedOff, stopped = nil, w.done
		}

		select {
		case <-backedOff:
			if w.current.Load() == current {
				return nil
			}
			// A push came at the same moment. Judge by it, with the delay served.
			backedOff = time.After(0)
		case <-stopped:
			if w.current.Load() == current {
				return fmt.Errorf("wait for %s: %w", job.Type, ErrStopped)
			}
		case <-current.replaced:
		case <-ctx.Done():
		}
	}
	return ctx.Err()
}

func (s *snapshot) judgeJob(job status.Job) (status.JobDecision, error) {
	if job.Scope != "" {
		if err := s.checkScope(job.Scope); err != nil {
			return status.JobDecision{}, err
		}
		job.Scope = s.explicit(job.Scope)
	}
	// Reading the clock costs more than the decision, and only a deferral needs it.
	var now time.Time
	if s.gate.Locks() {
		now = time.Now()
	}
	return s.gate.Job(job, now)
}
