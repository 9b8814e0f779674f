package e2e

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/statusportal/portal/client"
	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/testenv"
)

// A drill is three replicas and a database to do harm to.
type drill struct {
	t        *testing.T
	seed     uint64
	server   *testenv.Postgres
	database string
	replicas replicas
	// acknowledged counts the writes of all writers.
	acknowledged atomic.Int64
}

// TestFaultDrill takes its length from PORTAL_TEST_DRILL and its seed from
// PORTAL_TEST_SEED. The seed fixes the faults and each client's choices, but not how they interleave.
func TestFaultDrill(t *testing.T) {
	t.Parallel()
	length, err := time.ParseDuration(cmp.Or(os.Getenv("PORTAL_TEST_DRILL"), "15s"))
	must(t, err)
	d := &drill{t: t, server: testenv.StartPostgres(t)}
	d.seed, err = strconv.ParseUint(cmp.Or(os.Getenv("PORTAL_TEST_SEED"), "1"), 10, 64)
	must(t, err)
	d.database = d.server.Database(t)
	with := startBackend(t).behindAPI()
	d.replicas = startReplicas(t, d.database, with, with, with)

	var writing, listening sync.WaitGroup
	ctx, cancel := context.WithCancel(t.Context())
	faults, endFaults := context.WithCancel(ctx)
	defer func() {
		endFaults()
		cancel()
		writing.Wait()
		listening.Wait()
	}()
	var (
		writers   []*drillWriter
		listeners []*drillListener
		watchers  []*client.Watcher
	)
	for i, scope := range []string{"trading", "payments", "defi", "oracle"} {
		writer, listener := &drillWriter{drill: d, scope: scope, random: d.random(2*i + 1)}, &drillListener{drill: d, random: d.random(2*i + 2)}
		writers, listeners = append(writers, writer), append(listeners, listener)
		writing.Go(func() { writer.run(ctx, faults.Done()) })
		listening.Go(func() { listener.run(ctx) })
	}
	for _, p := range d.replicas {
		watchers = append(watchers, watchPortal(t, p.url(""), client.WithHeartbeat(time.Second)))
	}

	d.injectFaults(length)
	endFaults()
	writing.Wait()

	var paused []string
	for _, writer := range writers {
		writer.checkStored()
		if writer.isPaused {
			paused = append(paused, writer.scope)
		}
	}
	d.checkChain()
	d.checkAgreement(paused, func() (views []*status.PublicView) {
		for i, p := range d.replicas {
			views = append(views, new(p.publicView()), watchers[i].Status())
		}
		for _, listener := range listeners {
			views = append(views, listener.last.Load())
		}
		return views
	})
}

func (d *drill) random(stream int) *rand.Rand { return rand.New(rand.NewPCG(d.seed, uint64(stream))) }

// injectFaults goes through every kind in a random order, at least once, and leaves all running.
func (d *drill) injectFaults(length time.Duration) {
	random, end := d.random(0), time.Now().Add(length)
	down := func(stop, start func()) {
		stop()
		time.Sleep(time.Duration(100+random.IntN(1500)) * time.Millisecond)
		start()
	}
	faults := []struct {
		name   string
		inject func(one, other *portal)
	}{
		{"kill a replica", func(one, _ *portal) { down(one.kill, one.start) }},
		{"kill two replicas", func(one, other *portal) {
			one.kill()
			down(other.kill, other.start)
			one.start()
		}},
		{"suspend a replica", func(one, _ *portal) {
			down(func() { one.process().Signal(syscall.SIGSTOP) }, func() { one.process().Signal(syscall.SIGCONT) })
		}},
		{"restart PostgreSQL", func(_, _ *portal) { down(d.server.Stop, d.server.Start) }},
		{"kill a replica while PostgreSQL is away", func(one, _ *portal) {
			d.server.Stop()
			down(one.kill, one.start)
			d.server.Start()
		}},
		{"stop PostgreSQL while a replica starts", func(one, _ *portal) {
			one.kill()
			one.runs = append(one.runs, testenv.StartProcess(d.t, one.command("serve")))
			time.Sleep(time.Duration(random.IntN(150)) * time.Millisecond)
			down(d.server.Stop, d.server.Start)
			one.process().WaitForOutput("msg=serving")
		}},
	}
	for round := 0; ; round++ {
		for _, i := range random.Perm(len(faults)) {
			if round > 0 && time.Now().After(end) {
				return
			}
			// Each fault should meet writes in flight, however slow the machine is.
			enough := d.acknowledged.Load() + 10 + random.Int64N(40)
			testenv.WaitUntil(d.t, "writes go through", func() bool { return d.acknowledged.Load() >= enough })
			victims := random.Perm(len(d.replicas))
			d.t.Logf("seed %d: %s %v", d.seed, faults[i].name, victims[:2])
			faults[i].inject(d.replicas[victims[0]], d.replicas[victims[1]])
		}
	}
}

// checkChain checks that each entry of the history begins where and after the one before it ended.
func (d *drill) checkChain() {
	d.t.Helper()
	wantEqual(d.t, "the entries that break the chain", query[string](d.t, d.database, `
		SELECT id || ': ' || headline FROM (
			SELECT *, lag(to_state) OVER (ORDER BY id) AS last_state, lag(changed_at) OVER (ORDER BY id) AS last_at FROM state_history
		) AS entries WHERE from_state <> last_state OR changed_at < last_at`), []string{})
	wantEqual(d.t, "the verdicts on a dependency that never failed",
		query[string](d.t, d.database, `SELECT headline FROM state_history WHERE headline LIKE 'Checks %'`), []string{})
}

// checkAgreement waits until every view is that of the stored revision, with these scopes paused.
func (d *drill) checkAgreement(paused []string, views func() []*status.PublicView) {
	d.t.Helper()
	slices.Sort(paused)
	var want string
	var got []string
	defer func() { d.t.Logf("the database ends on %s, and the clients on %q", want, slices.Compact(got)) }()
	testenv.WaitUntil(d.t, "every client has the same status", func() bool {
		head := query[string](d.t, d.database, `SELECT revision || ' ' || recorded_state FROM status_head`)
		want, got = fmt.Sprint(head[0], " stale=false ", paused), nil
		for _, view := range views() {
			got = append(got, describeView(view))
		}
		return !slices.ContainsFunc(got, func(shown string) bool { return shown != want })
	})
}

func describeView(view *status.PublicView) string {
	if view == nil {
		return "nothing"
	}
	var paused []string
	for _, pause := range view.PausedScopes {
		paused = append(paused, pause.Scope)
	}
	slices.Sort(paused)
	return fmt.Sprintf("%d %s stale=%t %v", view.Revision, view.State, view.Stale, paused)
}
