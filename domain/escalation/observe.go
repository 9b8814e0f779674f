package escalation

import (
	"time"

	"github.com/statusportal/portal/domain/sigobserve"
)

// Observe counts an operation in its principal's window, and judges the ratios if
// it failed. It spends no token: a metered operation has paid in [Engine.Allow].
func (e *Engine) Observe(event sigobserve.Event) { e.observe(&event, time.Time{}) }

// ObserveAt is [Engine.Observe] for an operation that ended elsewhere, at a time; zero means
// now. A failure from before the principal's level was last lowered has been paid for or
// forgiven, and does not count. A backlog thus neither undoes a release nor renews a block.
func (e *Engine) ObserveAt(event sigobserve.Event, at time.Time) { e.observe(&event, at) }

func (e *Engine) observe(event *sigobserve.Event, at time.Time) {
	p := e.policy.Load()
	if p.ignores(event.Principal) || event.Op == sigobserve.OpEscalation || event.Outcome == sigobserve.OutcomeThrottled {
		return
	}
	failed := event.Outcome == sigobserve.OutcomeError || event.Outcome == sigobserve.OutcomeInvalid
	if !failed && e.countRoutine(p, event) {
		return
	}

	e.mu.Lock()
	defer e.unlockAndAnnounce()
	now := e.clock.now()
	r := e.trackLocked(event.Principal, now)
	if r == nil || r.level == blocked {
		return
	}
	if failed && !at.IsZero() && r.wasLoweredAfter(e.clock.instantOf(at)) {
		return
	}
	p = e.policy.Load()
	r.mu.Lock()
	r.window.add(now, p.step, event.Op, event.Outcome)
	reason, violated := r.window.violation(&p.Config)
	r.mu.Unlock()
	if failed && violated {
		e.violateLocked(r, reason, now, now)
	}
}

// countRoutine counts a success without the engine's lock. It reports false, having
// done nothing, unless the principal is known, normal and too recent to have expired.
func (e *Engine) countRoutine(p *policy, event *sigobserve.Event) bool {
	r := e.records.find(event.Principal)
	if r == nil {
		return false
	}
	now := e.clock.now()
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.bucket.fullAt() == closed || r.generation.Load() != p.generation || now-r.window.latest >= p.IdleTTL {
		return false
	}
	r.window.add(now, p.step, event.Op, event.Outcome)
	return true
}
