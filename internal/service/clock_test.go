package service

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/store/storetest"
)

func TestALockLiftsOnlyOnceItsEndIsStored(t *testing.T) {
	storetest.Each(t, func(t *testing.T, open storetest.Opener) {
		f := start(t, open(), new(clock))
		f.do(Pause{Scope: "trading", Reason: "x", ExpiresAt: f.clock.in(time.Minute)})

		f.clock.advance(time.Minute)
		f.tick()
		f.wantState(status.Paused)
		f.pass(0)
		f.wantState(status.Operational)
		f.wantTriggers(status.SystemInit, status.PauseActivated, status.PauseExpired)
	})
}

func TestWhatFellDueWhileThePortalWasOffIsRecordedAtItsTime(t *testing.T) {
	storetest.Each(t, func(t *testing.T, open storetest.Opener) {
		f := start(t, open(), new(clock))
		end := f.clock.now().Add(2 * time.Hour)
		f.do(SetMaintenance{Reason: "x", ScheduledStartAt: f.clock.in(time.Hour), EstimatedEndAt: f.clock.in(2 * time.Hour)})

		f.clock.advance(24 * time.Hour)
		f = start(t, open(), f.clock)
		f.wantState(status.Operational)
		f.wantTriggers(status.SystemInit, status.MaintenanceScheduled, status.MaintenanceEnabled, status.MaintenanceExpired)
		if got := f.Situation().History[0].At; !got.Equal(end) {
			t.Errorf("the end is recorded at %v, want %v", got, end)
		}
	})
}

func TestRunFollowsTheClock(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		options := testOptions(storetest.SQLite(t)(), nil)
		options.Now = time.Now
		f := fixture{Service: New(options), t: t}
		if err := f.Start(t.Context()); err != nil {
			t.Fatal(err)
		}
		ctx, stop := context.WithCancel(t.Context())
		defer stop()
		go f.Run(ctx)
		sleep := func(d time.Duration) *status.PublicView {
			time.Sleep(d)
			synctest.Wait()
			return f.Situation().Public
		}
		in := func(d time.Duration) *string { return new(time.Now().Add(d).Format(time.RFC3339Nano)) }

		if age := time.Since(sleep(59 * time.Second).GeneratedAt); age > longestTick {
			t.Errorf("generatedAt is %v old", age)
		}
		f.do(SetMaintenance{Reason: "x", ScheduledStartAt: in(1300 * time.Millisecond), EstimatedEndAt: in(4700 * time.Millisecond)})
		steps := []struct {
			wait  time.Duration
			state status.State
			retry int
		}{
			{1299 * time.Millisecond, status.Operational, 0},
			{time.Millisecond, status.Maintenance, 4},
			{399 * time.Millisecond, status.Maintenance, 4},
			{time.Millisecond, status.Maintenance, 3},
			{2999 * time.Millisecond, status.Maintenance, 1},
			{time.Millisecond, status.Operational, 0},
		}
		for i, step := range steps {
			view, retry := sleep(step.wait), 0
			if view.RetryAfterSeconds != nil {
				retry = *view.RetryAfterSeconds
			}
			if view.State != step.state || retry != step.retry {
				t.Errorf("step %d: %s with %d s to wait, want %s with %d s", i, view.State, retry, step.state, step.retry)
			}
		}
	})
}
