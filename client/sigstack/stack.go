// Package sigstack assembles what an application attaches to its signature
// operations: an escalation engine, Prometheus metrics and an audit log.
//
// [New] returns all three as one [Stack]. [NewMetrics] and [NewAuditLog] serve
// an application that wants a part alone.
package sigstack

import (
	"context"
	"fmt"
	"time"

	"github.com/statusportal/portal/domain/escalation"
	"github.com/statusportal/portal/domain/sigobserve"
)

// A Stack is the [sigobserve.Observer] and the [sigobserve.Gate] of one source.
// It is safe for concurrent use.
type Stack struct {
	engine *escalation.Engine
	// recorders hear of operations and of the engine's transitions alike.
	recorders sigobserve.Observer
}

// New returns a stack that applies policy. It starts no goroutine: see [Stack.Run].
func New(source Source, policy escalation.Config, options ...Option) (*Stack, error) {
	// Checked first, so that a bad policy leaves nothing in the registry.
	if err := policy.Validate(); err != nil {
		return nil, fmt.Errorf("source %s: %w", source.name(), err)
	}
	s := newSettings(options)
	metrics, err := NewMetrics(s.registerer, source)
	if err != nil {
		return nil, fmt.Errorf("source %s: %w", source.name(), err)
	}
	own := []sigobserve.Observer{metrics, NewAuditLog(s.logger, source, s.known)}
	recorders := sigobserve.Fanout(append(own, s.observers...)...)

	engine, err := escalation.New(policy, append([]escalation.Option{escalation.WithObserver(recorders)}, s.engine...)...)
	if err != nil {
		return nil, fmt.Errorf("source %s: %w", source.name(), err)
	}
	return &Stack{engine: engine, recorders: recorders}, nil
}

// Observe records an operation and then judges it, so that the log shows a
// failure before the escalation that it causes.
func (s *Stack) Observe(e sigobserve.Event) {
	if e.Op == sigobserve.OpEscalation {
		return // Another engine's transitions would falsify this one's gauges.
	}
	s.recorders.Observe(e)
	s.engine.Observe(e)
}

// Allow is [escalation.Engine.Allow]. The event for a refusal is left to the
// caller, who knows the operation.
func (s *Stack) Allow(principal string) error { return s.engine.Allow(principal) }

// Run makes the transitions that time alone causes, until ctx ends. Without it
// the gauges go on counting a throttled principal that has gone quiet.
func (s *Stack) Run(ctx context.Context) { s.engine.Run(ctx) }

// Throttled lists the principals that are above normal.
func (s *Stack) Throttled() []escalation.Standing { return s.engine.Throttled() }

// Release returns a principal to normal, and reports whether it was above.
func (s *Stack) Release(principal string) bool { return s.engine.Release(principal) }

// Meter is [escalation.Engine.Meter].
func (s *Stack) Meter(principal string, at time.Time) (refused bool) {
	return s.engine.Meter(principal, at)
}

// Adopt is [escalation.Engine.Adopt].
func (s *Stack) Adopt(standing escalation.Standing) { s.engine.Adopt(standing) }

// Standing returns where a principal stands now.
func (s *Stack) Standing(principal string) escalation.Standing { return s.engine.Standing(principal) }

// Config returns the policy.
func (s *Stack) Config() escalation.Config { return s.engine.Config() }

// Reconfigure is [escalation.Engine.Reconfigure].
func (s *Stack) Reconfigure(policy escalation.Config) error { return s.engine.Reconfigure(policy) }
