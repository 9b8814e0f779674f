package e2e

import (
	"net/http"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/testenv"
)

// probeCount is how many probes a replica has made in its current run.
func (p *portal) probeCount() string {
	p.t.Helper()
	_, rest, _ := strings.Cut(p.asAdmin(http.MethodGet, "/metrics", nil).body, "\nportal_probe_duration_seconds_count ")
	count, _, _ := strings.Cut(rest, "\n")
	return count
}

// waitForProbes waits until a replica shows this many newer findings on the backend.
func (p *portal) waitForProbes(count int) {
	p.t.Helper()
	last := time.Now()
	testenv.WaitUntil(p.t, "the backend has been probed", func() bool {
		if at := p.diagnostics()["backend"].CheckedAt; at != nil && at.After(last) {
			last, count = *at, count-1
		}
		return count == 0
	})
}

func TestOnlyTheLeaderProbesAndATakeoverChangesNothing(t *testing.T) {
	t.Parallel()
	database, backend := testenv.PostgresDatabase(t), startBackend(t)
	with := backend.behindAPI()
	all := startReplicas(t, database, with, with, with)
	leader, followers := all.waitForLeader(database)

	backend.broken.Store(true)
	for _, p := range followers {
		p.waitForImpact("api", status.MajorOutage)
		p.waitForProbes(1)
	}
	counts := func() []string { return []string{followers[0].probeCount(), followers[1].probeCount()} }
	before := counts()
	followers[0].waitForProbes(2)
	wantEqual(t, "the followers' own probes", counts(), before)
	shown := followers[1].diagnostics()["backend"]
	wantEqual(t, "the state at a follower", shown.State, status.Unavailable)
	wantText(t, "its error", *shown.Error, "502")

	leader.kill()
	leader, followers = followers.waitForLeader(database)
	followers[0].waitForProbes(2)
	wantEqual(t, "the exit code", leader.process().Stop(syscall.SIGTERM), 0)
	last, _ := followers.waitForLeader(database)
	last.waitForProbes(2)

	backend.broken.Store(false)
	last.waitForImpact("api", status.NoImpact)
	last.waitForTriggers(status.SystemInit, status.DependencyHealthChange, status.DependencyHealthChange)
}

func TestAFollowerTakesRefreshesAndHeartbeats(t *testing.T) {
	t.Parallel()
	database, backend := testenv.PostgresDatabase(t), startBackend(t)
	with := configured(`
dependencies:
  - {id: backend, component: api, target: "${BACKEND_URL}", interval: 1h, failAfter: 1}
  - {id: job, component: cache, target: heartbeat, interval: 4s}
`, "BACKEND_URL="+backend.url)
	all := startReplicas(t, testenv.StartPgBouncer(t, database), with, with)
	leader, followers := all.waitForLeader(database)
	follower := followers[0]

	leader.waitForImpact("cache", status.DegradedPerformance)
	wantAnswer(t, "a beat", follower.asAdmin(http.MethodPost, "/heartbeats/job", nil), http.StatusNoContent)
	leader.waitForImpact("cache", status.NoImpact)

	backend.broken.Store(true)
	before := backend.probes.Load()
	wantEqual(t, "the state after a refresh", follower.refresh()["backend"].State, status.Unavailable)
	wantEqual(t, "the probes that it took", backend.probes.Load()-before, 1)
	follower.waitForImpact("api", status.DegradedPerformance)
}

func TestWithoutTheDatabaseEachReplicaProbesAndOneRecords(t *testing.T) {
	t.Parallel()
	server, backend := testenv.StartPostgres(t), startBackend(t)
	database, with := server.Database(t), backend.behindAPI()
	all := startReplicas(t, database, with, with)
	_, followers := all.waitForLeader(database)
	followers[0].waitForProbes(2)

	server.Stop()
	for _, p := range all {
		p.waitForStale(true)
	}
	for _, impact := range []status.Impact{status.MajorOutage, status.NoImpact, status.MajorOutage} {
		backend.broken.Store(impact == status.MajorOutage)
		for _, p := range all {
			p.waitForImpact("api", impact)
		}
	}

	server.Start()
	for _, p := range all {
		p.waitForStale(false)
		p.waitForImpact("api", status.MajorOutage)
	}
	const lost, back, down, up = status.DependencyHealthChange, status.DependencyHealthChange, status.DependencyHealthChange, status.DependencyHealthChange
	all[0].waitForTriggers(status.SystemInit, lost, back, down, up, down)
}
