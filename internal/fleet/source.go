package fleet

import (
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/statusportal/portal/client/sigstack"
	"github.com/statusportal/portal/domain/escalation"
	"github.com/statusportal/portal/domain/redact"
	"github.com/statusportal/portal/domain/sigobserve"
	"github.com/statusportal/portal/internal/config"
	"github.com/statusportal/portal/internal/wake"
)

// A source is one origin of events, with all that this process knows of it.
type source struct {
	name    string
	engine  *escalation.Engine
	profile atomic.Pointer[profile]
	// These are the fleet's.
	syncSooner, stirred chan<- struct{}

	chart   chart
	rations rations
	board   board
	journal journal
	mirror  mirror
}

// A profile is the part of a source that a reload replaces.
type profile struct {
	config.Source

	metrics *sigstack.Metrics
	audit   *sigstack.AuditLog
}

func newProfile(given config.Source, known redact.Known, options Options) (*profile, error) {
	labels := sigstack.Source{Name: given.Name, Network: given.Network, Channel: given.Channel, Namespace: given.Namespace}
	metrics, err := sigstack.NewMetrics(withoutGauges{options.Registerer}, labels)
	return &profile{Source: given, metrics: metrics, audit: sigstack.NewAuditLog(options.Logger, labels, known)}, err
}

// mode is the one that applies, since a negative rate also means off.
func (p *profile) mode() escalation.Mode {
	if p.Policy.Rate < 0 {
		return escalation.ModeOff
	}
	return p.Policy.Mode
}

func newSource(p *profile, logger *slog.Logger, syncSooner, stirred chan<- struct{}) (s *source, err error) {
	s = &source{name: p.Name, syncSooner: syncSooner, stirred: stirred}
	s.rations.logger = logger.With("logger", p.Name)
	s.profile.Store(p)
	s.engine, err = escalation.New(p.Policy, escalation.WithTransitions(s.noteTransition))
	return s, err
}

func (s *source) reconfigure(next *profile) error {
	if err := s.engine.Reconfigure(next.Policy); err != nil {
		return err
	}
	s.profile.Store(next)
	s.board.discard()
	return nil
}

// observe records an operation and then judges it, so that the log shows a
// failure before the escalation that it causes.
func (s *source) observe(event sigobserve.Event, at time.Time) {
	s.chart.count(at, event.Outcome)
	s.record(event)
	s.engine.ObserveAt(event, at)
}

// meter spends a token for a call that went ahead at a time.
func (s *source) meter(principal string, at time.Time) {
	if !s.engine.Meter(principal, at) {
		return
	}
	// A refusal at soft puts off the end of that level, with no transition to tell of it.
	s.board.markStale()
	if s.profile.Load().mode() == escalation.ModeMonitor {
		s.chart.countWouldRefuse(at)
	}
}

func (s *source) record(event sigobserve.Event) {
	p := s.profile.Load()
	p.metrics.Observe(event)
	if s.rations.admit(event) {
		p.audit.Observe(event)
	}
}

func (s *source) noteTransition(t escalation.Transition) {
	s.board.markStale()
	wake.Nudge(s.stirred)
	if t.Adopted {
		return // It was counted, logged and stored where it was made.
	}
	s.record(t.Event())
	// A release is stored by whoever makes it, together with its audit entry.
	if t.Reason != sigobserve.ReasonReleased {
		t.Since = storable(t.Since)
		s.journal.add(t)
		wake.Nudge(s.syncSooner)
	}
}

// storable returns a time as it would come back from either database.
func storable(at time.Time) time.Time { return at.UTC().Truncate(time.Microsecond) }
