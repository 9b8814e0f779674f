package probe_test

import (
	"context"
	"maps"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/probe"
)

// memoryBeats is a database that can hang.
type memoryBeats struct {
	hung atomic.Bool

	mu            sync.Mutex
	beats, graces map[string]time.Time
}

func (b *memoryBeats) LastGraces(context.Context) (map[string]time.Time, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return maps.Clone(b.graces), nil
}

func (b *memoryBeats) SaveGraces(_ context.Context, graces map[string]time.Time) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.graces == nil {
		b.graces = map[string]time.Time{}
	}
	maps.Copy(b.graces, graces)
	return nil
}

func (b *memoryBeats) LastBeats(ctx context.Context) (map[string]time.Time, error) {
	if err := b.SaveBeats(ctx, nil); err != nil {
		return nil, err
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	return maps.Clone(b.beats), nil
}

func (b *memoryBeats) SaveBeats(ctx context.Context, beats map[string]time.Time) error {
	if b.hung.Load() {
		<-ctx.Done()
		return ctx.Err()
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	maps.Copy(b.beats, beats)
	return nil
}

// startHeartbeat runs an hourly heartbeat.
func startHeartbeat(t *testing.T, beats probe.Beats, stored status.DependencyState) (r *rig, stop func()) {
	t.Helper()
	spec := specFor("heartbeat")
	spec.FailAfter = 3
	r = newRig(probe.Options{Beats: beats})
	stop = r.start(t)
	r.Configure([]probe.Spec{spec}, map[string]status.DependencyState{spec.ID: stored})
	synctest.Wait()
	return r, stop
}

func (r *rig) beat(t *testing.T) {
	t.Helper()
	if err := r.Beat(t.Context(), "subject"); err != nil {
		t.Fatal(err)
	}
}

// wantMissedIn checks that the heartbeat goes down after exactly that time.
func (r *rig) wantMissedIn(t *testing.T, wait time.Duration) {
	t.Helper()
	time.Sleep(wait - time.Nanosecond)
	synctest.Wait()
	if state := r.Diagnostics()[0].State; state != status.Healthy {
		t.Errorf("just before it is due, the heartbeat is %s", state)
	}
	time.Sleep(time.Nanosecond)
	synctest.Wait()
	down("no heartbeat within 1h", "POST /heartbeats/subject").check(t, r.Diagnostics()[0])
}

func TestAHeartbeatIsDownWhenDueAndRecoversAtOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r, _ := startHeartbeat(t, nil, "")
		r.wantMissedIn(t, time.Hour)
		r.beat(t)
		wantHealthy(t, r.Diagnostics()[0])
		time.Sleep(59 * time.Minute)
		r.beat(t)
		wantHealthy(t, r.refresh(t))
		r.wantMissedIn(t, time.Hour)
		r.wantChanges(t, status.Unavailable, status.Healthy, status.Unavailable)
	})
}

func TestAHeartbeatAcrossARestart(t *testing.T) {
	tests := []struct {
		name         string
		off, thenDue time.Duration
		want         []status.DependencyState
	}{
		{"not yet due", 20 * time.Minute, 40 * time.Minute, []status.DependencyState{status.Healthy, status.Unavailable}},
		{"due while off", 5 * time.Hour, time.Hour, []status.DependencyState{status.Unavailable}},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				beats := &memoryBeats{beats: map[string]time.Time{}}
				before, stop := startHeartbeat(t, beats, "")
				before.beat(t)
				stop()
				time.Sleep(test.off)

				after, _ := startHeartbeat(t, beats, status.Healthy)
				after.wantMissedIn(t, test.thenDue)
				after.wantChanges(t, test.want...)
			})
		})
	}
}

func TestRestartsGiveOneGraceUntilTheNextBeat(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		beats := &memoryBeats{beats: map[string]time.Time{}}
		// At first the job has never run, and then it falls due while the portal is off.
		for range 2 {
			_, stop := startHeartbeat(t, beats, status.Healthy)
			time.Sleep(40 * time.Minute)
			stop()

			r, stop := startHeartbeat(t, beats, status.Healthy)
			r.wantMissedIn(t, 20*time.Minute)
			r.beat(t)
			stop()
			time.Sleep(2 * time.Hour)
		}
	})
}

func TestEditingAHeartbeatGivesNoGrace(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r, _ := startHeartbeat(t, nil, "")
		spec := specFor("heartbeat")
		time.Sleep(40 * time.Minute)
		r.Configure([]probe.Spec{spec}, nil)
		r.wantMissedIn(t, 20*time.Minute)

		r.beat(t)
		time.Sleep(40 * time.Minute)
		spec.Interval = 30 * time.Minute
		r.Configure([]probe.Spec{spec}, nil)
		synctest.Wait()
		down("no heartbeat within 30m", "").check(t, r.Diagnostics()[0])
	})
}

func TestWhatIsPutBackSoonKeepsItsState(t *testing.T) {
	for away, want := range map[time.Duration][]status.DependencyState{time.Minute: {status.Unavailable}, time.Hour: nil} {
		synctest.Test(t, func(t *testing.T) {
			r, _ := startHeartbeat(t, nil, status.Unavailable)
			r.Configure(nil, nil)
			time.Sleep(away)
			r.Configure([]probe.Spec{specFor("heartbeat")}, nil)
			synctest.Wait()
			r.wantChanges(t, want...)
		})
	}
}

func TestAMissedHeartbeatStaysDownAcrossARestart(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		beats := &memoryBeats{beats: map[string]time.Time{"subject": time.Now().Add(-2 * time.Hour)}}
		r, _ := startHeartbeat(t, beats, status.Unavailable)
		time.Sleep(time.Minute)
		down("has not succeeded since", "POST /heartbeats/subject").check(t, r.Diagnostics()[0])
		r.beat(t)
		r.wantChanges(t, status.Healthy)
	})
}

func TestABeatCountsWhileTheDatabaseHangsAndIsSavedLater(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		beats := &memoryBeats{beats: map[string]time.Time{"subject": time.Now().Add(-time.Minute)}}
		beats.hung.Store(true)
		r, _ := startHeartbeat(t, beats, status.Unavailable)
		sent := time.Now()
		r.beat(t)
		if waited := time.Since(sent); waited > time.Second {
			t.Errorf("the sender waited %v", waited)
		}
		r.wantChanges(t, status.Healthy)

		time.Sleep(time.Minute)
		beats.hung.Store(false)
		r.wantMissedIn(t, time.Until(sent.Add(time.Hour)))
		if saved, err := beats.LastBeats(t.Context()); err != nil || !saved["subject"].Equal(sent) {
			t.Errorf("the database holds %v, %v; want %v", saved, err, sent)
		}
	})
}

func TestOnlyAHeartbeatTakesBeats(t *testing.T) {
	disabled := specFor("heartbeat")
	disabled.ID, disabled.ConfigKeys = "disabled", []status.ConfigKey{{Key: "JOB_INTERVAL"}}
	r := newRig(probe.Options{}, specFor("dns://shop.test"), disabled)
	for _, id := range []string{"subject", "disabled", "unknown"} {
		if err := r.Beat(t.Context(), id); fault.CodeOf(err) != fault.NotFound {
			t.Errorf("a beat for %s gives %v", id, err)
		}
	}
}
