package fleet

import (
	"time"

	"github.com/statusportal/portal/domain/escalation"
	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/domain/sigobserve"
	"github.com/statusportal/portal/domain/sigreport"
	"github.com/statusportal/portal/internal/config"
)

// Take judges a batch of valid events. It needs no database, and fails only for an unknown source.
func (f *Fleet) Take(batch sigreport.Batch) error {
	s, err := f.find(batch.Source, fault.Invalid)
	if err != nil {
		return err
	}
	now := time.Now()
	for i := range batch.Events {
		event := &batch.Events[i]
		if event.Op == sigobserve.OpEscalation {
			continue // The portal makes its own transitions, and counts only those.
		}
		at := event.Time
		if at.IsZero() || at.After(now) {
			at = now
		}
		if event.Metered && event.Outcome != sigobserve.OutcomeThrottled {
			s.meter(event.Principal, at)
		}
		s.observe(event.Observed(), at)
	}
	return nil
}

// A Hook is the [sigobserve.Observer] and the [sigobserve.Gate] of the portal's own operations.
type Hook struct{ source *source }

// Hook returns the hook of [config.PortalSource], which no reload removes.
func (f *Fleet) Hook() Hook {
	s, _ := f.setup.Load().source(config.PortalSource)
	return Hook{s}
}

// Observe records and judges an operation. One that was metered has paid in [Hook.Allow].
func (h Hook) Observe(event sigobserve.Event) { h.source.observe(event, time.Now()) }

// Allow is [escalation.Engine.Allow].
func (h Hook) Allow(principal string) error {
	s := h.source
	if s.profile.Load().mode() == escalation.ModeMonitor {
		s.meter(principal, time.Now())
		return nil
	}
	err := s.engine.Allow(principal)
	if err != nil {
		s.board.markStale()
	}
	return err
}
