package status

import "time"

// How long callers are told to wait for a lock that lasts until lifted.
const (
	openWindowRetry = 300 * time.Second
	openPauseRetry  = 60 * time.Second
)

func anyPause(PauseView) bool { return true }

// blockedUntil returns when the last thing that blocks a caller ends: the
// active windows, the pauses that apply, and the windows that start before those end.
func (v *PublicView) blockedUntil(applies func(PauseView) bool, now time.Time) (until time.Time, blocked bool) {
	include := func(end *time.Time, ifOpen time.Duration) {
		if end == nil {
			end = new(now.Add(ifOpen))
		}
		if !blocked || end.After(until) {
			until, blocked = *end, true
		}
	}
	for _, pause := range v.PausedScopes {
		if applies(pause) {
			include(pause.ExpiresAt, openPauseRetry)
		}
	}
	for _, window := range v.MaintenanceWindows {
		if window.Locks() {
			include(window.EstimatedEndAt, openWindowRetry)
		}
	}
	// Windows are in order of their start, so one pass follows a whole chain.
	for _, window := range v.MaintenanceWindows {
		if blocked && window.Blocking && !window.ScheduledStartAt.After(until) {
			include(window.EstimatedEndAt, openWindowRetry)
		}
	}
	return until, blocked
}

// secondsUntil rounds up, and is at least 1.
func secondsUntil(until, now time.Time) int {
	// Whole seconds are subtracted apart, as a Duration overflows after 292 years.
	seconds := until.Unix() - now.Unix()
	if until.Nanosecond() > now.Nanosecond() {
		seconds++
	}
	return int(max(seconds, 1))
}

// NextTick returns when RetryAfterSeconds may next change, at most a second
// after the view was made, or the zero time if nothing is blocked.
func (v *PublicView) NextTick() time.Time {
	until, blocked := v.blockedUntil(anyPause, v.GeneratedAt)
	if !blocked {
		return time.Time{}
	}
	tick := time.Unix(v.GeneratedAt.Unix(), int64(until.Nanosecond())).UTC()
	if !tick.After(v.GeneratedAt) {
		tick = tick.Add(time.Second)
	}
	return tick
}
