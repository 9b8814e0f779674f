package escalation

import (
	"time"

	"github.com/statusportal/portal/domain/sigobserve"
)

// Allow spends one of the principal's tokens. In [ModeEnforce] it returns a
// [*sigobserve.ThrottledError] if there is none or the principal is blocked;
// raising the throttled event is left to the caller, who knows the operation.
func (e *Engine) Allow(principal string) error {
	p := e.policy.Load()
	if p.ignores(principal) {
		return nil
	}
	// In this order the processor works out the hash while the call to the clock gets under way.
	hash := e.records.hash(principal)
	now := e.clock.now()
	if r := e.records.findHashed(principal, hash); r != nil && r.generation.Load() == p.generation {
		mayHaveExpired := now-r.bucket.fullAt() >= p.IdleTTL
		if !mayHaveExpired && r.bucket.take(p.full, now) == 0 {
			return nil
		}
	}
	level, wait := e.decide(principal, time.Time{})
	if wait == 0 || p.Mode != ModeEnforce {
		return nil
	}
	return &sigobserve.ThrottledError{Level: level.public(), RetryAfter: wait}
}

// Meter spends a token for a call that was made elsewhere, at that call's own time,
// and reports whether [ModeEnforce] would have refused it. A time that is zero or
// yet to come means now.
//
// Calls may be told late and in any order: a principal that kept to its quota is
// never refused for that. In order of time they are judged exactly as by [Engine.Allow].
func (e *Engine) Meter(principal string, at time.Time) (refused bool) {
	_, wait := e.decide(principal, at)
	return wait > 0
}

// decide judges a call under the lock. It returns the level that the call leaves
// the principal at, and how long to wait, which is zero if the call may go ahead.
func (e *Engine) decide(principal string, made time.Time) (level, time.Duration) {
	e.mu.Lock()
	defer e.unlockAndAnnounce()
	now := e.clock.now()
	r := e.trackLocked(principal, now)
	if r == nil {
		return normal, 0
	}
	at := now
	if !made.IsZero() {
		at = min(e.clock.instantOf(made), now)
	}

	var wait time.Duration
	if r.level != blocked {
		if wait = r.spend(e.policy.Load(), at, now); wait > 0 {
			e.violateLocked(r, sigobserve.ReasonRate, at, now)
		}
	}
	if r.level == blocked {
		wait = r.due - now
	}
	return r.level, wait
}
