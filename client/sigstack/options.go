package sigstack

import (
	"log/slog"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/statusportal/portal/domain/escalation"
	"github.com/statusportal/portal/domain/redact"
	"github.com/statusportal/portal/domain/sigobserve"
)

// An Option changes how [New] builds a stack.
type Option func(*settings)

type settings struct {
	registerer prometheus.Registerer
	logger     *slog.Logger
	known      redact.Known
	observers  []sigobserve.Observer
	engine     []escalation.Option
}

func newSettings(options []Option) settings {
	var s settings
	for _, option := range options {
		option(&s)
	}
	if s.registerer == nil {
		s.registerer = prometheus.DefaultRegisterer
	}
	if s.logger == nil {
		s.logger = slog.Default()
	}
	return s
}

// WithRegisterer puts the metrics in registerer instead of [prometheus.DefaultRegisterer].
func WithRegisterer(registerer prometheus.Registerer) Option {
	return func(s *settings) { s.registerer = registerer }
}

// WithLogger sends the audit log to logger instead of [slog.Default].
func WithLogger(logger *slog.Logger) Option {
	return func(s *settings) { s.logger = logger }
}

// WithRedaction also hides what is known from the errors in the audit log.
func WithRedaction(known redact.Known) Option {
	return func(s *settings) { s.known = known }
}

// WithObserver also tells observer of every event, escalations included, with
// errors unredacted. It may be given more than once.
func WithObserver(observer sigobserve.Observer) Option {
	return func(s *settings) { s.observers = append(s.observers, observer) }
}

// WithEngine passes options on to [escalation.New]. It may be given more than once.
func WithEngine(options ...escalation.Option) Option {
	return func(s *settings) { s.engine = append(s.engine, options...) }
}
