package escalation_test

import (
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/statusportal/portal/domain/escalation"
	"github.com/statusportal/portal/domain/sigobserve"
)

func TestBlockIsNeverExtendedAndRestartsBothTimers(t *testing.T) {
	r := newRig(t, enforcing())
	r.verify("a", 100, invalid)
	r.transitions = nil

	r.advanceTo(time.Minute - 1)
	r.verify("a", 100, invalid)
	r.wantRefused("a", blocked, 1)
	r.now++
	r.wantAllowed("a", 100)
	r.verify("a", 49, invalid)
	r.wantMoves("1m0s soft block_expired")

	r.advanceTo(6*time.Minute - 1)
	r.wantMoves()
	r.advanceTo(6 * time.Minute)
	r.wantMoves("6m0s normal quiet_period")
	r.wantAllowed("a", 400)
}

func TestSoftEndsWhenBothTimersHave(t *testing.T) {
	c := enforcing()
	c.DeescalateAfter = time.Minute
	r := newRig(t, c)
	r.verify("early", 50, invalid)
	r.verify("late", 50, invalid)
	r.transitions = nil

	r.now = 4*time.Minute + 30*time.Second
	r.wantAllowed("late", 100)
	r.wantRefused("late", soft, 20*time.Millisecond)
	r.advanceTo(time.Hour)
	r.wantMoves("5m0s normal quiet_period", "5m30s normal quiet_period")
}

func TestAdvanceGivesExactTimesInOrder(t *testing.T) {
	r := newRig(t, enforcing())
	r.verify("a", 100, invalid)
	r.now = time.Second
	r.verify("b", 50, invalid)
	r.transitions = nil
	r.advanceTo(time.Hour)
	r.wantMoves("1m0s soft block_expired", "5m1s normal quiet_period", "6m0s normal quiet_period")
}

func TestRelease(t *testing.T) {
	r := newRig(t, enforcing())
	r.verify("a", 100, invalid)
	r.transitions = nil
	if got := []bool{r.Release("a"), r.Release("a"), r.Release("stranger")}; !slices.Equal(got, []bool{true, false, false}) {
		t.Errorf("releases = %v, want only the first to succeed", got)
	}
	r.wantAllowed("a", 400)
	r.advanceTo(time.Hour)
	r.wantMoves("0s normal released")
}

func TestThrottledListsThoseAboveNormal(t *testing.T) {
	r := newRig(t, enforcing())
	r.verify("honest", 50, ok)
	r.verify("b", 50, broken)
	r.now = time.Second
	r.verify("a", 100, invalid)
	at := origin().Add
	want := []escalation.Standing{
		{Principal: "b", Level: soft, Reason: "error_rate", Since: at(0), Until: at(5 * time.Minute)},
		{Principal: "a", Level: blocked, Reason: "invalid_signature_rate", Since: at(time.Second), Until: at(61 * time.Second)},
	}
	if got := r.Throttled(); !slices.Equal(got, want) {
		t.Errorf("Throttled = %v, want %v", got, want)
	}
}

type observerFunc func(sigobserve.Event)

func (f observerFunc) Observe(e sigobserve.Event) { f(e) }

func TestObserverMayCallTheEngine(t *testing.T) {
	var (
		e   *escalation.Engine
		got []sigobserve.Event
	)
	e = newEngine(t, enforcing(), escalation.WithObserver(observerFunc(func(event sigobserve.Event) {
		e.Release(event.Principal)
		got = append(got, event)
	})))
	for range 50 {
		e.Observe(verification("a", invalid))
	}
	want := []sigobserve.Event{
		{Op: "escalation", Principal: "a", Role: "unknown", Outcome: ok, Level: soft, Previous: normal, Reason: "invalid_signature_rate"},
		{Op: "escalation", Principal: "a", Role: "unknown", Outcome: ok, Level: normal, Previous: soft, Reason: "released"},
	}
	if !slices.Equal(got, want) {
		t.Errorf("events = %v, want %v", got, want)
	}
}

func TestRunMovesWithoutTraffic(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		levels := make(chan sigobserve.Level, 4)
		e := newEngine(t, enforcing(), escalation.WithTransitions(func(tr escalation.Transition) { levels <- tr.Level }))
		go e.Run(t.Context())
		for range 100 {
			e.Observe(verification("a", invalid))
		}
		time.Sleep(6 * time.Minute)
		synctest.Wait()
		if len(levels) != 4 {
			t.Fatalf("%d transitions, want 4", len(levels))
		}
		got := []sigobserve.Level{<-levels, <-levels, <-levels, <-levels}
		if want := []sigobserve.Level{soft, blocked, soft, normal}; !slices.Equal(got, want) {
			t.Errorf("levels = %v, want %v", got, want)
		}
	})
}
