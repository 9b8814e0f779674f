package escalation

import (
	"time"

	"github.com/statusportal/portal/domain/sigobserve"
)

// Allow spends one of the principal's tokens. In [ModeEnforce] it returns a
// [*sigobserve.ThrottledError] if there is none or the principal is blocked;
// raising the throttled event is left to the caller, who knows the operation.
func (e *Engine) Allow(principal string) error {
	if e.ignores(principal) {
		return nil
	}
	now := e.clock.now()
	if r := e.records.find(principal); r != nil {
		mayHaveExpired := now-r.bucket.fullAt() >= e.config.IdleTTL
		if !mayHaveExpired && r.bucket.take(e.full, now) == 0 {
			return nil
		}
	}
	level, wait := e.meter(principal)
	if wait == 0 || e.config.Mode != ModeEnforce {
		return nil
	}
	return &sigobserve.ThrottledError{Level: level.public(), RetryAfter: wait}
}

// meter decides a call under the lock. It returns the level that the call leaves
// the principal at, and how long to wait, which is zero if the call may go ahead.
func (e *Engine) meter(principal string) (level, time.Duration) {
	e.mu.Lock()
	defer e.unlockAndAnnounce()
	now := e.clock.now()
	r := e.trackLocked(principal, now)
	if r == nil {
		return normal, 0
	}

	var wait time.Duration
	switch r.level {
	case normal:
		wait = r.bucket.take(e.full, now)
	case soft:
		wait = r.reduced.take(e.reduced, now)
	case blocked:
		return blocked, r.due - now
	}
	if wait > 0 {
		e.violateLocked(r, sigobserve.ReasonRate, now)
	}
	if r.level == blocked {
		wait = r.due - now
	}
	return r.level, wait
}
