package escalation

import "github.com/statusportal/portal/domain/sigobserve"

// Adopt takes over a level that was decided elsewhere: before a restart, on another
// replica, or by the portal. It raises the principal to that level until s.Until; at
// that level already, the principal stays until the later of the two ends.
//
// It never lowers a level, which [Engine.Release] does, and it ignores one that has
// run out. Adopting the same standing again changes nothing.
func (e *Engine) Adopt(s Standing) {
	to := soft
	if s.Level == sigobserve.LevelBlocked {
		to = blocked
	} else if s.Level != sigobserve.LevelSoft {
		return
	}

	e.mu.Lock()
	defer e.unlockAndAnnounce()
	now := e.clock.now()
	until := e.clock.instantOf(s.Until)
	if until <= now {
		return
	}
	r := e.trackLocked(s.Principal, now)
	switch {
	case r == nil || r.level > to:
	case r.level == to:
		e.throttled.reschedule(r, max(r.due, until))
	default:
		since := now
		if !s.Since.IsZero() {
			since = min(e.clock.instantOf(s.Since), now)
		}
		transition := e.placeLocked(r, to, s.Reason, since, until)
		transition.Adopted = true
		e.pending = append(e.pending, transition)
	}
}
