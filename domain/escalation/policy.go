package escalation

import (
	"time"

	"github.com/statusportal/portal/domain/sigobserve"
)

// A policy is a [Config] as the engine applies it. It never changes, so a call reads it with one load.
type policy struct {
	Config
	given         Config
	full, reduced quota
	step          time.Duration // of the window
	// generation changes when what was counted so far loses its meaning. Each record
	// notices on its next call, so that nothing has to visit them all.
	generation uint32
}

func newPolicy(c Config) *policy {
	burst, factor := max(float64(c.Burst), c.Rate), c.QuotaReductionFactor
	return &policy{
		Config:  c.effective(),
		given:   c,
		full:    newQuota(c.Rate, burst),
		reduced: newQuota(c.Rate*factor, burst*factor),
		step:    max(c.Window/windowSteps, 1),
	}
}

func (p *policy) ignores(principal string) bool { return principal == "" || p.Mode == ModeOff }

// stay returns how long a principal that makes no call is kept at a level.
func (p *policy) stay(l level) time.Duration {
	return [...]time.Duration{p.IdleTTL, max(p.SoftDuration, p.DeescalateAfter), p.BlockDuration}[l]
}

// Config returns the policy, as it was given to [New] or [Engine.Reconfigure].
func (e *Engine) Config() Config { return e.policy.Load().given }

// Reconfigure changes the policy, or returns the error of [Config.Validate] and changes nothing.
//
// Principals keep their levels and the ends of those, except that [ModeOff] releases
// them all. Buckets and windows carry on if the policy is the same, or only goes between
// [ModeMonitor] and [ModeEnforce]; after any other change they start afresh.
func (e *Engine) Reconfigure(config Config) error {
	if err := config.Validate(); err != nil {
		return err
	}
	e.mu.Lock()
	defer e.unlockAndAnnounce()
	old, next := e.policy.Load(), newPolicy(config)
	if old.given == config {
		return nil
	}

	now := e.clock.now()
	for r := e.throttled.firstDue(now); r != nil; r = e.throttled.firstDue(now) {
		e.stepDownLocked(r) // by the policy that it was due under
	}
	next.generation = old.generation
	counting := old.Config
	counting.Mode = next.Mode
	if counting != next.Config {
		next.generation++
	}
	e.policy.Store(next)
	for next.Mode == ModeOff && len(e.throttled) > 0 {
		e.moveLocked(e.throttled[0], normal, sigobserve.ReasonReleased, now)
	}
	return nil
}
