package escalation

import "github.com/statusportal/portal/domain/sigobserve"

// violateLocked applies, as of now, a violation that a principal who is not
// blocked made at an instant no later than that.
func (e *Engine) violateLocked(r *record, reason sigobserve.Reason, at, now instant) {
	switch p := e.policy.Load(); {
	case r.level == normal:
		e.moveLocked(r, soft, reason, now)
		r.startAfresh(at) // so that the rest of a batch meets the reduced quota
	case reason == sigobserve.ReasonRate && at-r.since < p.SoftDuration:
		// A busy honest caller is slowed for this long before it is ever stopped.
		e.throttled.reschedule(r, max(r.due, at+p.DeescalateAfter))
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

// moveLocked makes a transition that this engine decided.
func (e *Engine) moveLocked(r *record, to level, reason sigobserve.Reason, at instant) {
	e.pending = append(e.pending, e.placeLocked(r, to, reason, at, at+e.policy.Load().stay(to)))
}

// placeLocked makes every transition, and returns it to be announced.
func (e *Engine) placeLocked(r *record, to level, reason sigobserve.Reason, since, due instant) Transition {
	previous := r.level
	e.queueOf(previous).remove(r)
	r.level, r.cause, r.since = to, causeOf(reason), since
	r.startAfresh(since)
	e.queueOf(to).add(r, due)
	return Transition{Standing: e.standingLocked(r), Previous: previous.public()}
}

func (e *Engine) queueOf(l level) *queue {
	if l == normal {
		return &e.normal
	}
	return &e.throttled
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
