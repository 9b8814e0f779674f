package escalation

import (
	"math"
	"time"

	"github.com/statusportal/portal/domain/sigobserve"
)

const windowSteps = 6

// A tally counts the samples of one step.
type tally struct{ operations, errors, verifications, invalid uint32 }

// A window is a ring of the current step and the five before it.
type window struct {
	latest instant // of the last sample
	steps  [windowSteps]tally
}

// add slides the window, in steps of the given length, up to now and counts a sample.
func (w *window) add(now instant, step time.Duration, op sigobserve.Op, outcome sigobserve.Outcome) {
	// Goroutines can get here in another order than they read the clock.
	now = max(now, w.latest)
	previous, current := int64(w.latest/step), int64(now/step)
	for i := range min(current-previous, windowSteps) {
		w.steps[(current-i)%windowSteps] = tally{}
	}
	w.latest = now

	t := &w.steps[current%windowSteps]
	if t.operations == math.MaxUint32 {
		return // dropping a sample keeps the ratios; wrapping would not
	}
	t.operations++
	if outcome == sigobserve.OutcomeError {
		t.errors++
	}
	if op == sigobserve.OpVerify {
		t.verifications++
		if outcome == sigobserve.OutcomeInvalid {
			t.invalid++
		}
	}
}

// violation returns the first ratio that is at or above its threshold, if any is.
func (w *window) violation(c *Config) (sigobserve.Reason, bool) {
	var operations, errors, verifications, invalid float64
	for _, t := range w.steps {
		operations += float64(t.operations)
		errors += float64(t.errors)
		verifications += float64(t.verifications)
		invalid += float64(t.invalid)
	}
	switch {
	case operations < float64(c.MinSamples):
		return "", false
	case verifications > 0 && invalid/verifications >= c.InvalidSignatureRateThreshold:
		return sigobserve.ReasonInvalidSignatureRate, true
	case errors/operations >= c.ErrorRateThreshold:
		return sigobserve.ReasonErrorRate, true
	default:
		return "", false
	}
}
