package status_test

import "testing"

func TestIdenticalComingWindowIsOne(t *testing.T) {
	first := window(minute(10), minute(20))
	first.AffectedScopes = []string{"trading", "payments"}
	p := newPortal(t, first)

	again := first
	again.AffectedScopes, again.Blocking = []string{" Payments", "trading"}, new(true)
	equal(t, "its id", again.WindowID(p.facts, p.now), p.windowID(0))
	equal(t, "the history of a repeat", p.do(bob, again), nil)

	longer, worded, narrower, harmless, separate := first, first, first, first, first
	longer.EndsAt, worded.Reason, narrower.AffectedScopes, harmless.Blocking, separate.Separate = minute(21), text("Other"), nil, new(false), true
	for i, other := range (changes{longer, worded, narrower, harmless, separate}) {
		p.do(alice, other)
		equal(t, "the number of windows", len(p.facts.Windows), i+2)
	}
}
