package sigobserve_test

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/statusportal/portal/domain/sigobserve"
)

func TestTimerCompletesTheEvent(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var events eventLog
		timer := sigobserve.StartTimer(&events)
		time.Sleep(time.Second)
		timer.Stop(&sigobserve.Event{Op: sigobserve.OpBind, Metered: true})

		want := sigobserve.Event{
			Op: sigobserve.OpBind, Role: sigobserve.RoleUnknown, Outcome: sigobserve.OutcomeOK,
			Duration: time.Second, Metered: true,
		}
		if len(events) != 1 || events[0] != want {
			t.Errorf("events = %+v, want only %+v", events, want)
		}
	})
}

func TestTimerDoesNotAllocate(t *testing.T) {
	for _, observer := range []sigobserve.Observer{nil, sigobserve.ObserverFunc(func(sigobserve.Event) {})} {
		allocs := testing.AllocsPerRun(100, func() { timed(observer) })
		if allocs != 0 {
			t.Errorf("with observer %T: %v allocations, want 0", observer, allocs)
		}
	}
}

func TestTimerWithNothingAttachedIsZero(t *testing.T) {
	if timer := sigobserve.StartTimer(nil); timer != (sigobserve.Timer{}) || timer.Active() {
		t.Errorf("timer = %+v, want the inactive zero Timer", timer)
	}
}

// timed stands for an operation that uses the hook.
func timed(observer sigobserve.Observer) {
	timer := sigobserve.StartTimer(observer)
	timer.Stop(&sigobserve.Event{Op: sigobserve.OpSign})
}

func BenchmarkTimer(b *testing.B) {
	for name, observer := range map[string]sigobserve.Observer{
		"detached": nil,
		"attached": sigobserve.ObserverFunc(func(sigobserve.Event) {}),
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				timed(observer)
			}
		})
	}
}
