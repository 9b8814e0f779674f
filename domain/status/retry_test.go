package status_test

import (
	"testing"
	"time"
)

func TestRetryAfter(t *testing.T) {
	tests := []struct {
		name  string
		setup changes
		want  *int
	}{
		{"nothing blocked", changes{degrade("api"), window(minute(1), minute(2))}, nil},
		{"open-ended pause", changes{pause("defi")}, new(60)},
		{"open-ended window", changes{openWindow()}, new(300)},
		{"whole seconds", changes{pauseUntil("defi", minute(2))}, new(120)},
		{"rounded up", changes{pauseUntil("defi", minute(2).Add(time.Nanosecond))}, new(121)},
		{"at least one", changes{windowUntil(epoch.Add(time.Nanosecond))}, new(1)},
		{"the longest", changes{windowUntil(minute(1)), pauseUntil("defi", minute(9))}, new(540)},
		{"not shortened by another expiry", changes{openWindow(), pauseUntil("defi", minute(1))}, new(300)},
		{"a chain", changes{window(minute(4), minute(6)), window(minute(2), minute(4)), pauseUntil("defi", minute(2))}, new(360)},
		{"a gap", changes{windowUntil(minute(2)), window(minute(2).Add(time.Nanosecond), minute(4))}, new(120)},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			equal(t, "retry", newPortal(t, tt.setup...).view().RetryAfterSeconds, tt.want)
		})
	}
}

func TestNextTickIsWhenTheCountdownChanges(t *testing.T) {
	p := newPortal(t)
	equal(t, "tick with nothing blocked", p.view().NextTick(minute(5)), minute(5))

	p.do(alice, pauseUntil("trading", minute(1).Add(250*time.Millisecond)))
	for _, offset := range []time.Duration{0, 249, 250, 251, 999} {
		view := p.viewAt(epoch.Add(offset * time.Millisecond))
		tick, seconds := view.NextTick(minute(5)), *view.RetryAfterSeconds
		equal(t, "just before the tick", *p.viewAt(tick.Add(-time.Nanosecond)).RetryAfterSeconds, seconds)
		equal(t, "at the tick", *p.viewAt(tick).RetryAfterSeconds, seconds-1)
	}
}

func TestALockWithoutAnEndTicksOnlyWhenAWindowComesWithinReach(t *testing.T) {
	equal(t, "alone", newPortal(t, pause("defi")).view().NextTick(minute(5)), minute(5))
	equal(t, "before a window", newPortal(t, pause("defi"), window(minute(3), minute(9))).view().NextTick(minute(5)), minute(2))
}
