package escalation

import "github.com/statusportal/portal/domain/sigobserve"

// violateLocked applies a violation by a principal that is not blocked.
func (e *Engine) violateLocked(r *record, reason sigobserve.Reason, now instant) {
	switch {
	case r.level == normal:
		e.moveLocked(r, soft, reason, now)
	case reason == sigobserve.ReasonRate && now-r.since < e.config.SoftDuration:
		// A busy honest caller is slowed for this long before it is ever stopped.
		e.throttled.reschedule(r, max(r.due, now+e.config.DeescalateAfter))
	default:
		e.moveLocked(r, blocked, reason, now)
	}
}

// stepDownLocked ends a level whose time is up. It does so as of the instant that
// it was due, so that the outcome does not depend on when anyone looks.
func (e *Engine) stepDownLocked(r *record) {
	if r.level == blocked {
		e.moveLocked(r, soft, sigobserve.ReasonBlockExpired, r.due)
	} else {
		e.moveLocked(r, normal, sigobserve.ReasonQuietPeriod, r.due)
	}
}

// catchUpLocked makes the transitions that r is due by now.
func (e *Engine) catchUpLocked(r *record, now instant) {
	for r.level != normal && r.due <= now {
		e.stepDownLocked(r)
	}
}

// moveLocked makes every transition.
func (e *Engine) moveLocked(r *record, to level, reason sigobserve.Reason, at instant) {
	previous := r.level
	if previous == normal {
		e.normal.remove(r)
	} else {
		e.throttled.remove(r)
	}
	// Closing comes first, so that no sample of the old level slips into the new window.
	r.bucket.close()
	r.emptyWindow()
	r.level, r.reason, r.since = to, reason, at

	switch to {
	case normal:
		r.bucket.fill(at)
		e.normal.add(r, at+e.config.IdleTTL)
	case soft:
		r.reduced.fill(at)
		e.throttled.add(r, at+max(e.config.SoftDuration, e.config.DeescalateAfter))
	case blocked:
		e.throttled.add(r, at+e.config.BlockDuration)
	}
	e.pending = append(e.pending, Transition{Standing: e.standingLocked(r), Previous: previous.public()})
}

// Release returns a principal to normal, with a full bucket and an empty window.
// It reports whether the principal was above normal; if not, nothing changes.
func (e *Engine) Release(principal string) bool {
	e.mu.Lock()
	defer e.unlockAndAnnounce()
	r := e.records.find(principal)
	if r == nil {
		return false
	}
	now := e.clock.now()
	e.catchUpLocked(r, now)
	if r.level == normal {
		return false
	}
	e.moveLocked(r, normal, sigobserve.ReasonReleased, now)
	return true
}
