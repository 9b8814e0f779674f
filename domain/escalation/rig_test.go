package escalation_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/statusportal/portal/domain/escalation"
	"github.com/statusportal/portal/domain/sigobserve"
)

const (
	ok      = sigobserve.OutcomeOK
	broken  = sigobserve.OutcomeError
	invalid = sigobserve.OutcomeInvalid

	normal  = sigobserve.LevelNormal
	soft    = sigobserve.LevelSoft
	blocked = sigobserve.LevelBlocked
)

func origin() time.Time { return time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC) }

func enforcing() escalation.Config {
	c := escalation.DefaultConfig()
	c.Mode = escalation.ModeEnforce
	return c
}

func newEngine(tb testing.TB, c escalation.Config, options ...escalation.Option) *escalation.Engine {
	tb.Helper()
	e, err := escalation.New(c, options...)
	if err != nil {
		tb.Fatal(err)
	}
	return e
}

func principals(n int) []string {
	ids := make([]string, n)
	for i := range ids {
		ids[i] = fmt.Sprintf("%064x", i)
	}
	return ids
}

func verification(principal string, outcome sigobserve.Outcome) sigobserve.Event {
	return sigobserve.Event{Op: sigobserve.OpVerify, Principal: principal, Outcome: outcome}
}

// refusal returns what err says, or the zero value if it is no refusal.
func refusal(err error) sigobserve.ThrottledError {
	if refused, is := errors.AsType[*sigobserve.ThrottledError](err); is {
		return *refused
	}
	return sigobserve.ThrottledError{}
}

// A rig is an engine on a clock that the test sets.
type rig struct {
	*escalation.Engine
	t           *testing.T
	now         time.Duration
	transitions []escalation.Transition
}

func newRig(t *testing.T, c escalation.Config) *rig {
	t.Helper()
	r := &rig{t: t}
	r.Engine = newEngine(t, c,
		escalation.WithClock(func() time.Time { return origin().Add(r.now) }),
		escalation.WithTransitions(func(tr escalation.Transition) { r.transitions = append(r.transitions, tr) }))
	return r
}

func (r *rig) advanceTo(now time.Duration) {
	r.now = now
	r.Advance()
}

func (r *rig) verify(principal string, n int, outcome sigobserve.Outcome) {
	for range n {
		r.Observe(verification(principal, outcome))
	}
}

func (r *rig) sign(principal string, n int, outcome sigobserve.Outcome) {
	for range n {
		r.Observe(sigobserve.Event{Op: sigobserve.OpSign, Principal: principal, Outcome: outcome})
	}
}

func (r *rig) wantAllowed(principal string, n int) {
	r.t.Helper()
	for i := range n {
		if err := r.Allow(principal); err != nil {
			r.t.Fatalf("call %d of %d: %v", i+1, n, err)
		}
	}
}

func (r *rig) wantRefused(principal string, level sigobserve.Level, wait time.Duration) {
	r.t.Helper()
	err := r.Allow(principal)
	want := sigobserve.ThrottledError{Level: level, RetryAfter: wait}
	if !errors.Is(err, sigobserve.ErrSignatureThrottled) || refusal(err) != want {
		r.t.Fatalf("Allow = %v, want %v", err, &want)
	}
}

// wantMoves checks the transitions since it was last called, each as "time level reason".
func (r *rig) wantMoves(want ...string) {
	r.t.Helper()
	var got []string
	for _, tr := range r.transitions {
		got = append(got, fmt.Sprint(tr.Since.Sub(origin()), " ", tr.Level, " ", tr.Reason))
	}
	r.transitions = nil
	if !slices.Equal(got, want) {
		r.t.Fatalf("transitions = %q, want %q", got, want)
	}
}

func (r *rig) wantTracked(want int) {
	r.t.Helper()
	if got := r.Tracked(); got != want {
		r.t.Fatalf("Tracked = %d, want %d", got, want)
	}
}
