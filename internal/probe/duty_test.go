package probe_test

import (
	"fmt"
	"net/http"
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/probe"
)

func offDuty() probe.Duty {
	return probe.Duty{Covers: func(string) bool { return false }, HasCompany: true}
}

func newFollower(options probe.Options, specs ...probe.Spec) *rig {
	r := newRig(options)
	r.Assign(offDuty(), nil)
	r.Configure(specs, nil)
	return r
}

func (r *rig) tell(tb testing.TB, other *rig) (size int) {
	tb.Helper()
	report, err := r.Report()
	if err == nil {
		err = other.Hear(report)
	}
	if err != nil {
		tb.Fatal(err)
	}
	return len(report)
}

// failing returns a dependency that cannot be looked up, which needs no socket.
func failing() probe.Spec {
	spec := specFor("dns://orders.example.")
	spec.Interval, spec.FailAfter = time.Minute, 2
	return spec
}

func TestATakeoverKeepsTheTurnsAndTheCountOfFailures(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var probes atomic.Int64
		options := probe.Options{OnResult: func(string, time.Duration) { probes.Add(1) }}
		leader, follower := newRig(options, failing()), newFollower(options, failing())
		leader.start(t)
		follower.start(t)
		wantProbesAfter := func(wait time.Duration, want int64) {
			t.Helper()
			time.Sleep(wait)
			synctest.Wait()
			if got := probes.Load(); got != want {
				t.Fatalf("%d probes, want %d", got, want)
			}
		}

		wantProbesAfter(20*time.Second, 1)
		leader.tell(t, follower)
		leader.tell(t, follower)
		if got := follower.Diagnostics()[0]; got.Error == nil || *got.Error != *leader.Diagnostics()[0].Error || len(got.Recent) != 1 {
			t.Errorf("the follower shows %+v", got)
		}

		leader.Assign(offDuty(), nil)
		follower.Assign(probe.Duty{}, nil)
		wantProbesAfter(39*time.Second, 1)
		follower.wantChanges(t)
		wantProbesAfter(time.Second, 2)
		follower.wantChanges(t, status.Unavailable)
		leader.wantChanges(t)
	})
}

func TestATakeoverGoesByTheStoredVerdictAndInsistsOnItsOwn(t *testing.T) {
	var isBroken atomic.Bool
	isBroken.Store(true)
	spec := specFor(serveHTTP(t, func(w http.ResponseWriter, _ *http.Request) {
		if isBroken.Load() {
			w.WriteHeader(http.StatusBadGateway)
		}
	}))
	spec.FailAfter = 2
	leader, follower := newRig(probe.Options{}, spec), newFollower(probe.Options{}, spec)
	leader.refresh(t)
	leader.refresh(t)
	leader.tell(t, follower)

	// The leader has stored a recovery since its last report, so one failure is not enough.
	follower.Assign(probe.Duty{}, nil)
	follower.refresh(t)
	follower.wantChanges(t)

	isBroken.Store(false)
	follower.refresh(t)
	follower.Insist(nil)
	follower.wantChanges(t, status.Healthy)
	follower.Insist(map[string]status.DependencyState{spec.ID: status.Unavailable})
	follower.wantChanges(t, status.Healthy, status.Healthy)
}

func TestOnlyTheReplicaOnDutySaysThatAVariableIsMissing(t *testing.T) {
	spec := specFor("")
	spec.ConfigKeys = []status.ConfigKey{{Key: "ORDERS_URL"}}
	r := newFollower(probe.Options{}, spec)
	r.wantChanges(t)
	r.Assign(probe.Duty{}, nil)
	r.wantChanges(t, status.Misconfigured)
}

func TestABeatIsNotMissedBeforeTheDatabaseHasBeenAsked(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		beats := &memoryBeats{beats: map[string]time.Time{}}
		leader, _ := startHeartbeat(t, beats, "")
		follower, _ := startHeartbeat(t, beats, "")
		follower.Assign(offDuty(), nil)
		reloadAfter := func(wait time.Duration, duty probe.Duty) {
			leader.Assign(duty, nil)
			time.Sleep(wait)
			leader.ReloadBeats()
			synctest.Wait()
		}

		reloadAfter(time.Hour-time.Second, probe.Duty{HasCompany: true})
		follower.beat(t)
		reloadAfter(2*time.Second, probe.Duty{HasCompany: true})
		leader.wantChanges(t, status.Healthy)

		reloadAfter(2*time.Hour, probe.Duty{HasCompany: true, BeatsMayBeUnsaved: true})
		leader.wantChanges(t, status.Healthy)
		reloadAfter(0, probe.Duty{HasCompany: true})
		leader.wantChanges(t, status.Healthy, status.Unavailable)
		follower.wantChanges(t)
	})
}

// BenchmarkReport makes and hears the report of 1,000 probes.
func BenchmarkReport(b *testing.B) {
	specs := slices.Repeat([]probe.Spec{specFor(startMock(b))}, 1000)
	for i := range specs {
		specs[i].ID = fmt.Sprintf("service-%d", i)
	}
	leader, follower := newRig(probe.Options{}, specs...), newFollower(probe.Options{}, specs...)
	if err := leader.Refresh(b.Context()); err != nil {
		b.Fatal(err)
	}
	var size int
	for b.Loop() {
		size = leader.tell(b, follower)
	}
	b.ReportMetric(float64(size), "bytes/report")
}
