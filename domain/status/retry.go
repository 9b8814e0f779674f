package status

import "time"

// How long callers are told to wait for a lock that lasts until lifted.
const (
	openWindowRetry = 300 * time.Second
	openPauseRetry  = 60 * time.Second
)

// blockedUntil returns when the last of the windows and pauses ends.
func (v *PublicView) blockedUntil(now time.Time) (until time.Time, blocked bool) {
	wait := blockage{now: now}
	for _, pause := range v.PausedScopes {
		wait.addPauses(pause.ExpiresAt)
	}
	wait.addWindows(v.MaintenanceWindows)
	return wait.until, wait.blocked
}

// A blockage finds when the last thing that blocks a caller ends. Pauses go in before windows.
type blockage struct {
	now, until time.Time
	blocked    bool
}

func (b *blockage) addPauses(ends ...*time.Time) {
	for _, end := range ends {
		b.add(end, openPauseRetry)
	}
}

// addWindows adds the active windows, and those that start before the blockage ends.
func (b *blockage) addWindows(windows []WindowView) {
	for _, window := range windows {
		if window.Locks() {
			b.add(window.EstimatedEndAt, openWindowRetry)
		}
	}
	// Windows are in order of their start, so one pass follows a whole chain.
	for _, window := range windows {
		if b.blocked && window.Blocking && !window.ScheduledStartAt.After(b.until) {
			b.add(window.EstimatedEndAt, openWindowRetry)
		}
	}
}

func (b *blockage) add(end *time.Time, ifOpen time.Duration) {
	if end == nil {
		end = new(b.now.Add(ifOpen))
	}
	if !b.blocked || end.After(b.until) {
		b.until, b.blocked = *end, true
	}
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

// NextTick returns when RetryAfterSeconds next changes, to within a second, or
// latest if that is sooner. It stands still under a lock that lasts until lifted.
func (v *PublicView) NextTick(latest time.Time) time.Time {
	until, blocked := v.blockedUntil(v.GeneratedAt)
	if !blocked {
		return latest
	}
	shown := secondsUntil(until, v.GeneratedAt)
	for tick := time.Unix(v.GeneratedAt.Unix(), int64(until.Nanosecond())).UTC(); tick.Before(latest); tick = tick.Add(time.Second) {
		if !tick.After(v.GeneratedAt) {
			continue
		}
		if until, _ := v.blockedUntil(tick); secondsUntil(until, tick) != shown || !until.After(tick) {
			return tick
		}
	}
	return latest
}
