// Package replica makes one portal of those that share a PostgreSQL database.
//
// Each checks in once a second: it says how it is doing, and reads what the
// others said. From that list and from River's leader, all work out alike who
// probes what. With SQLite there are no others, and the package does nothing.
package replica

import (
	"cmp"
	"context"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/statusportal/portal/internal/jobs"
	"github.com/statusportal/portal/internal/probe"
	"github.com/statusportal/portal/internal/service"
	"github.com/statusportal/portal/internal/store"
)

// Times, in check-ins.
const (
	// lagAfter is how long a replica may trail the stored revision.
	lagAfter = 3
	// silentAfter is how long a replica may fail to check in before it loses the lead and its probes.
	silentAfter = 5
	// goneAfter is how long it may before it is dropped from the list.
	goneAfter = 20
)

const (
	// checkInRest bounds the check-ins that news can cause.
	checkInRest = 20 * time.Millisecond
	// leaveTimeout is how long a database that hangs may hold a shutdown up.
	leaveTimeout = time.Second
)

// Options are what a [Replica] works with.
type Options struct {
	Store   *store.Store
	Service *service.Service
	Probes  *probe.Runner
	Jobs    *jobs.Runner
	// Listen is [store.Listen] for this database; nil to rely on polling.
	Listen func(ctx context.Context, hear func(store.Signal)) error
	// Name and Version are for operators. Place tells this replica from the others, also across its restarts.
	Name, Version, Place string
	Config               Config
	// Stopping is closed when the portal begins to shut down.
	Stopping <-chan struct{}
	Logger   *slog.Logger
	// Interval is the time between check-ins; a second if zero.
	Interval time.Duration
}

// A Config is what the others learn of a replica's configuration.
type Config struct {
	Digest string
	Setup  service.Setup
}

// A Replica is this portal's part. It is safe for concurrent use.
type Replica struct {
	options   Options
	startedAt time.Time
	// knownSchema is the newest that this binary knows.
	knownSchema int64
	config      atomic.Pointer[Config]
	roster      atomic.Pointer[roster]
	// share is the dependencies whose verdicts this replica stores.
	share  atomic.Pointer[share]
	sooner chan struct{}

	outdated     chan struct{}
	markOutdated func()

	// turn is held for a whole check-in.
	turn sync.Mutex
	// last is what the last check-in stored, and leader whom it found.
	last   store.Replica
	leader string
	// contactSince begins the run of check-ins that has had no break.
	contactSince time.Time
	// target is the revision that was stored when this replica last caught up, at caughtUpAt.
	target     int64
	caughtUpAt time.Time
	// setups are those of the listed replicas, by digest.
	setups    map[string]service.Setup
	reports   reports
	refreshes refreshes
}

// New returns a Replica, and does not touch the database.
func New(options Options) *Replica {
	options.Interval = cmp.Or(options.Interval, time.Second)
	r := &Replica{
		options: options, startedAt: time.Now(), knownSchema: store.KnownSchemaVersion(),
		sooner: make(chan struct{}, 1), outdated: make(chan struct{}),
	}
	r.markOutdated = sync.OnceFunc(func() {
		options.Logger.Error("a newer version of the portal has migrated the database; serving the status and taking no writes until this replica is upgraded")
		close(r.outdated)
	})
	r.config.Store(&options.Config)
	r.publish(roster{})
	return r
}

// Prepare checks in before the service stores anything. Call it whenever the database has come back.
func (r *Replica) Prepare(ctx context.Context) error {
	if !r.options.Store.IsShared() {
		return nil
	}
	r.turn.Lock()
	defer r.turn.Unlock()
	r.contactSince, r.reports.isSaved = time.Time{}, false
	// The probes may not be configured yet.
	defer func() { r.reports.heard = nil }()
	return r.checkInLocked(ctx, true)
}

// Reconfigure tells the others of a new configuration.
func (r *Replica) Reconfigure(config Config) {
	r.config.Store(&config)
	r.Hurry()
}

// Hurry has the next check-in start at once, as for a probe's new verdict.
func (r *Replica) Hurry() {
	select {
	case r.sooner <- struct{}{}:
	default:
	}
}

// Outdated is closed when a newer version has migrated the database.
func (r *Replica) Outdated() <-chan struct{} { return r.outdated }

// Run checks in, and follows the others' signals, until ctx ends.
func (r *Replica) Run(ctx context.Context) {
	if !r.options.Store.IsShared() {
		return
	}
	var workers sync.WaitGroup
	defer workers.Wait()
	if r.options.Listen != nil {
		workers.Go(func() { r.listen(ctx) })
	}
	for ctx.Err() == nil {
		r.checkIn(ctx)
		if ticket, isOwed := r.beginAnswer(); isOwed {
			workers.Go(func() { r.answer(ctx, ticket) })
		}
		sleep(ctx, checkInRest)
		select {
		case <-ctx.Done():
		case <-r.sooner:
		case <-time.After(r.options.Interval - checkInRest):
		}
	}
}

// Leave has the others take over at once. Call it when River and the probes
// have stopped. If it fails, they find this replica silent a little later.
func (r *Replica) Leave(ctx context.Context) {
	if !r.options.Store.IsShared() {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, leaveTimeout)
	defer cancel()
	_ = r.options.Store.UpdateReplicas(ctx, func(tx *store.Tx) error {
		if err := tx.DeleteOwnReplica(r.options.Jobs.ID()); err != nil {
			return err
		}
		return tx.Signal(store.ReplicasChanged)
	})
}

func (r *Replica) checkIns(count int) time.Duration { return time.Duration(count) * r.options.Interval }

func sleep(ctx context.Context, wait time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(wait):
	}
}
