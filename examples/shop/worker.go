package main

import (
	"context"
	"database/sql"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riversqlite"
	"github.com/riverqueue/river/rivertype"

	"github.com/statusportal/portal/client"
	"github.com/statusportal/portal/client/rivergate"
)

type settleArgs struct {
	OrderID int64 `json:"orderId"`
}

// Kind names the job's scope before the dot, so a pause of payments holds it.
func (settleArgs) Kind() string { return "payments.settle" }

// startWorker settles orders until ctx ends.
func startWorker(ctx context.Context, db *sql.DB, watcher *client.Watcher) (*river.Client[*sql.Tx], error) {
	workers := river.NewWorkers()
	river.AddWorker(workers, river.WorkFunc(func(ctx context.Context, job *river.Job[settleArgs]) error {
		_, err := db.ExecContext(ctx, "UPDATE orders SET settled = TRUE WHERE id = ?", job.Args.OrderID)
		return err
	}))
	jobs, err := river.NewClient(riversqlite.New(db), &river.Config{
		Queues:  map[string]river.QueueConfig{river.QueueDefault: {MaxWorkers: 4}},
		Workers: workers,
		// A job that may not run yet is snoozed, which spends no attempt.
		Middleware: []rivertype.Middleware{rivergate.New(watcher)},
	})
	if err != nil {
		return nil, err
	}
	return jobs, jobs.Start(ctx)
}
