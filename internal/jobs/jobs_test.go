package jobs_test

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/riverqueue/river"

	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/internal/jobs"
	"github.com/statusportal/portal/internal/store"
	"github.com/statusportal/portal/internal/store/storetest"
	"github.com/statusportal/portal/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

type numbered struct{ N int }

func (numbered) Kind() string { return "numbered" }

// A rig is a Runner that notes the numbers of its jobs, and its log.
type rig struct {
	*jobs.Runner

	t     *testing.T
	store *store.Store

	mu     sync.Mutex
	worked []int
	log    strings.Builder
}

func newRig(t *testing.T, db *store.Store, place string, work func(context.Context) error) *rig {
	t.Helper()
	r := &rig{t: t, store: db}
	var err error
	r.Runner, err = jobs.New(jobs.Options{Store: db, Place: place, Logger: slog.New(slog.NewTextHandler(r, nil))})
	must(t, err)
	jobs.Handle(r.Runner, func(ctx context.Context, job numbered) error {
		r.mu.Lock()
		r.worked = append(r.worked, job.N)
		r.mu.Unlock()
		return work(ctx)
	})
	var running sync.WaitGroup
	running.Go(func() { r.Run(t.Context()) })
	t.Cleanup(running.Wait)
	return r
}

func succeed(context.Context) error { return nil }

func (r *rig) Write(line []byte) (int, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.log.Write(line)
}

func (r *rig) queue(n int, outcome error) error {
	return r.store.Update(r.t.Context(), func(tx *store.Tx) error {
		return errors.Join(r.Queue(tx, numbered{n}, river.InsertOpts{}), outcome)
	})
}

// await returns the numbers that were worked, in order, once there are so many.
func (r *rig) await(count int) (worked []int) {
	r.t.Helper()
	testenv.WaitUntil(r.t, "the jobs have run", func() bool {
		r.mu.Lock()
		defer r.mu.Unlock()
		worked = slices.Sorted(slices.Values(r.worked))
		return len(worked) >= count
	})
	return worked
}

func (r *rig) leads() bool {
	var leader string
	must(r.t, r.store.View(r.t.Context(), func(tx *store.Tx) (err error) {
		leader, err = tx.JobLeader(time.Now())
		return err
	}))
	return leader == r.ID()
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("unexpected error: %v (cause: %v)", err, errors.Unwrap(err))
	}
}

func TestAJobRunsOnlyIfItsTransactionCommits(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, open storetest.Opener) {
		r := newRig(t, open(), "here", succeed)
		must(t, r.Prepare(t.Context()))
		refusal := fault.New(fault.Conflict, "roll back")
		var (
			writers   sync.WaitGroup
			committed []int
		)
		for n := range 20 {
			committed = append(committed, n)
			writers.Go(func() {
				if err := r.queue(-1-n, refusal); !errors.Is(err, refusal) {
					t.Errorf("a refused transaction gave %v", err)
				}
				if err := r.queue(n, nil); err != nil {
					t.Error(err)
				}
			})
		}
		writers.Wait()
		if worked := r.await(len(committed)); !slices.Equal(worked, committed) {
			t.Errorf("worked %v, want %v", worked, committed)
		}
	})
}

func TestReplicasThatStartTogetherMigrateOnceAndElectOne(t *testing.T) {
	t.Parallel()
	url := testenv.PostgresDatabase(t)
	var (
		replicas []*rig
		starting sync.WaitGroup
	)
	for _, place := range []string{"a", "b", "c"} {
		db, err := store.OpenPostgres(url)
		must(t, err)
		t.Cleanup(func() { must(t, db.Close()) })
		replicas = append(replicas, newRig(t, db, place, succeed))
	}
	for _, r := range replicas {
		starting.Go(func() {
			if err := errors.Join(r.store.Migrate(t.Context()), r.Prepare(t.Context())); err != nil {
				t.Errorf("%v: %#v", err, err)
			}
		})
	}
	starting.Wait()
	testenv.WaitUntil(t, "exactly one leads", func() bool {
		return len(slices.DeleteFunc(slices.Clone(replicas), (*rig).leads)) == len(replicas)-1
	})
}

func TestASuccessorTakesUpWhatWasLeftRunning(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, open storetest.Opener) {
		stuck := newRig(t, open(), "here", func(context.Context) error {
			<-t.Context().Done()
			return nil
		})
		must(t, stuck.Prepare(t.Context()))
		must(t, stuck.queue(1, nil))
		stuck.await(1)
		testenv.WaitUntil(t, "the first leads", stuck.leads)

		successor := newRig(t, open(), "here", succeed)
		must(t, successor.Prepare(t.Context()))
		// Either may fetch the job once it is free.
		testenv.WaitUntil(t, "the job runs again", func() bool { return len(stuck.await(0))+len(successor.await(0)) == 2 })
	})
}

func TestJobsOutliveAnOutageQuietly(t *testing.T) {
	t.Parallel()
	server := testenv.StartPostgres(t)
	db, err := store.OpenPostgres(server.Database(t))
	must(t, err)
	t.Cleanup(func() { must(t, db.Close()) })
	isPresent := func() bool { return db.Check(t.Context(), func(*store.Tx) error { return nil }) == nil }
	r := newRig(t, db, "here", succeed)
	must(t, r.Prepare(t.Context()))
	must(t, r.queue(1, nil))
	r.await(1)

	server.Stop()
	if isPresent() || fault.CodeOf(r.Prepare(t.Context())) != fault.Unavailable {
		t.Fatal("the outage went unnoticed")
	}
	time.Sleep(3 * time.Second) // River polls in this time, and fails.
	server.Start()
	testenv.WaitUntil(t, "the database is back", isPresent)
	must(t, r.queue(2, nil))
	r.await(2)

	r.mu.Lock()
	defer r.mu.Unlock()
	if log := r.log.String(); strings.Count(log, "\n") > 3 {
		t.Errorf("the outage logged:\n%s", log)
	}
}
