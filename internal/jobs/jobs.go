// Package jobs is the portal's one River client, which runs its background work.
//
// A job can run twice, so its work must be repeatable. Its arguments are
// stored in clear, so they hold ids and no secrets.
package jobs

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"database/sql"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"github.com/statusportal/portal/internal/store"
)

// BulkQueue is for jobs that can come in thousands, so that they delay no others.
const BulkQueue = "bulk"

// Timeout is how long a job may run. Longer work goes in slices, with [river.JobSnooze] between them.
const Timeout = 30 * time.Second

const (
	defaultWorkers, bulkWorkers = 64, 4
	// pollInterval is how soon a scheduled job, or one that another replica left, is found.
	pollInterval = 2 * time.Second
	// keepFinished is how long a job that is over stays in the database.
	keepFinished = time.Hour
	// softStop is how long running jobs get to finish once the portal stops.
	softStop = 2 * time.Second
)

// Options are what a [Runner] works with.
type Options struct {
	Store  *store.Store
	Logger *slog.Logger
	// Place tells this portal from the other replicas, and stays the same across
	// its restarts. With it, a portal takes up at once what it was killed in.
	Place string
}

// A Runner queues jobs and works them. It is safe for concurrent use.
type Runner struct {
	store   *store.Store
	logger  *slog.Logger
	workers *river.Workers
	client  *river.Client[*sql.Tx]
	bell    bell
	// lineage begins the id of each client that has run in this place.
	lineage string

	prepared     chan struct{}
	markPrepared func()
}

// New returns a Runner, and does not touch the database.
func New(options Options) (*Runner, error) {
	if !options.Store.IsShared() {
		options.Place = ""
	}
	r := &Runner{
		store:    options.Store,
		logger:   slog.New(newQuietHandler(options.Logger.Handler(), options.Store.IsAway)),
		workers:  river.NewWorkers(),
		bell:     newBell(),
		lineage:  fmt.Sprintf("%.8x-", sha256.Sum256([]byte(options.Place))),
		prepared: make(chan struct{}),
	}
	r.markPrepared = sync.OnceFunc(func() { close(r.prepared) })

	var err error
	r.client, err = river.NewClient(wakingDriver{options.Store.JobDriver(), r.bell}, &river.Config{
		ID:      r.lineage + rand.Text(),
		Logger:  r.logger,
		Workers: r.workers,
		Queues: map[string]river.QueueConfig{
			river.QueueDefault: {MaxWorkers: defaultWorkers},
			BulkQueue:          {MaxWorkers: bulkWorkers},
		},
		FetchCooldown:               10 * time.Millisecond,
		FetchPollInterval:           pollInterval,
		JobTimeout:                  Timeout,
		RescueStuckJobsAfter:        Timeout + 10*time.Second,
		RetryPolicy:                 steadyRetries{},
		SoftStopTimeout:             softStop,
		CancelledJobRetentionPeriod: keepFinished,
		CompletedJobRetentionPeriod: keepFinished,
		DiscardedJobRetentionPeriod: keepFinished,
		ReindexerSchedule:           river.NeverSchedule(),
	})
	return r, err
}

// Handle makes work the worker of one kind of job. Call it before [Runner.Run].
func Handle[Args river.JobArgs](r *Runner, work func(context.Context, Args) error) {
	river.AddWorker(r.workers, river.WorkFunc(func(ctx context.Context, job *river.Job[Args]) error {
		return work(ctx, job.Args)
	}))
}

// Every has the leader queue a job at intervals, and whenever the lead changes.
// A later call for the same kind takes the place of the last, and has the job run
// at once. Calls for one kind must not overlap.
func (r *Runner) Every(interval time.Duration, args river.JobArgs) {
	periodic := r.client.PeriodicJobs()
	periodic.RemoveByID(args.Kind())
	periodic.Add(river.NewPeriodicJob(river.PeriodicInterval(interval),
		func() (river.JobArgs, *river.InsertOpts) { return args, nil }, &river.PeriodicJobOpts{ID: args.Kind(), RunOnStart: true}))
}

// Queue adds a job that exists only if tx commits, unless one with the same
// arguments is waiting or running. The options may be left zero.
func (r *Runner) Queue(tx *store.Tx, args river.JobArgs, options river.InsertOpts) error {
	options.UniqueOpts = river.UniqueOpts{ByArgs: true, ByState: []rivertype.JobState{
		rivertype.JobStateAvailable, rivertype.JobStatePending, rivertype.JobStateRetryable,
		rivertype.JobStateRunning, rivertype.JobStateScheduled,
	}}
	ctx, sqlTx := tx.SQL()
	result, err := r.client.InsertTx(ctx, sqlTx, args, &options)
	if err != nil {
		return fmt.Errorf("queue a job: %w", err)
	}
	if !result.UniqueSkippedAsDuplicate {
		tx.AfterCommit(func() { r.bell.ring(result.Job.Queue) })
	}
	return nil
}

// steadyRetries replaces River's, which spread over weeks. Jobs fail when the
// database does, and should go on soon after it is back.
type steadyRetries struct{}

func (steadyRetries) NextRetry(job *rivertype.JobRow) time.Time {
	return time.Now().Add(time.Duration(job.Attempt) * time.Second)
}
