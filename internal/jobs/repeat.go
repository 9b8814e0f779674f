package jobs

import (
	"time"

	"github.com/riverqueue/river"
)

// Repeat is [Runner.Every] for a job whose arguments change: each call takes
// the place of the last for that kind, and has the job run at once. Calls for
// one kind must not overlap.
func (r *Runner) Repeat(interval time.Duration, args river.JobArgs) {
	periodic := r.client.PeriodicJobs()
	periodic.RemoveByID(args.Kind())
	periodic.Add(river.NewPeriodicJob(river.PeriodicInterval(interval),
		func() (river.JobArgs, *river.InsertOpts) { return args, nil }, &river.PeriodicJobOpts{ID: args.Kind(), RunOnStart: true}))
}
