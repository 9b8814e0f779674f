package jobs

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"github.com/statusportal/portal/internal/store"
)

// hardStop bounds the wait for River to stop, which a database that hangs would make long.
const hardStop = softStop + 2*time.Second

// Prepare makes River's tables. Call it whenever the database has come back,
// and before any job is queued. If it fails, it may be tried again.
func (r *Runner) Prepare(ctx context.Context) error {
	if err := r.store.MigrateJobs(ctx); err != nil {
		return store.Unavailable(fmt.Errorf("migrate the tables of jobs: %w", err))
	}
	r.markPrepared()
	return nil
}

// Run works jobs from the first [Runner.Prepare] that succeeds until ctx ends.
func (r *Runner) Run(ctx context.Context) {
	select {
	case <-r.prepared:
	case <-ctx.Done():
		return
	}
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		r.work(ctx)
	}()
	<-ctx.Done()
	select {
	case <-stopped:
	case <-time.After(hardStop):
	}
}

func (r *Runner) work(ctx context.Context) {
	snoozes, unsubscribe := r.client.Subscribe(river.EventKindJobSnoozed)
	defer unsubscribe()
	for err := r.start(ctx); err != nil; err = r.start(ctx) {
		r.logger.WarnContext(ctx, "background jobs cannot start yet", "cause", err.Error())
		select {
		case <-time.After(time.Second):
		case <-ctx.Done():
			return
		}
	}
	for {
		select {
		case <-r.client.Stopped():
			return
		case event, open := <-snoozes:
			if !open {
				snoozes = nil
			} else if wait := time.Until(event.Job.ScheduledAt); wait < pollInterval {
				// SQLite rounds the time to a millisecond.
				time.AfterFunc(wait+time.Millisecond, func() { r.bell.ring(event.Job.Queue) })
			}
		}
	}
}

func (r *Runner) start(ctx context.Context) error {
	if err := r.inherit(ctx); err != nil {
		return err
	}
	return r.client.Start(ctx)
}

// inherit frees the jobs and the lead that an earlier portal in this place
// died with. River would too, but only after a minute or so.
func (r *Runner) inherit(ctx context.Context) error {
	const most = 10_000
	running, err := r.client.JobList(ctx, river.NewJobListParams().States(rivertype.JobStateRunning).First(most))
	if err != nil {
		return err
	}
	var orphans []int64
	for _, job := range running.Jobs {
		if by := job.AttemptedBy; len(by) > 0 && strings.HasPrefix(by[len(by)-1], r.lineage) {
			orphans = append(orphans, job.ID)
		}
	}
	return r.store.Update(ctx, func(tx *store.Tx) error {
		if err := tx.ReleaseJobs(orphans); err != nil {
			return err
		}
		return tx.DeposeJobLeader(r.lineage)
	})
}
