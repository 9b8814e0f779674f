// Package sigfleet makes an application one of a fleet that shares its verdicts
// on signatures through a portal.
//
// A [Member] is a [sigstack.Stack] that also reports its events to the portal,
// and adopts the portal's policy, levels and releases. Both happen in the
// background: no operation waits for the portal, or fails for want of it.
package sigfleet

import (
	"cmp"
	"context"
	"log/slog"
	"sync"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/statusportal/portal/client"
	"github.com/statusportal/portal/client/sigstack"
	"github.com/statusportal/portal/domain/escalation"
	"github.com/statusportal/portal/domain/redact"
	"github.com/statusportal/portal/domain/sigobserve"
)

// A Config sets up a [Member]. Only Policy is required.
type Config struct {
	// Portal has a SERVICE token. If it is nil, the member works alone.
	Portal *client.Client
	// Source has the name under which portal.yaml gives the policy.
	Source sigstack.Source
	// Policy holds until the portal has been heard.
	Policy escalation.Config
	// Registerer takes the metrics. Nil means [prometheus.DefaultRegisterer].
	Registerer prometheus.Registerer
	// Logger takes the audit log and news of the portal. Nil means [slog.Default].
	Logger *slog.Logger
	// Redaction is what to hide from errors, in the log and in reports, beyond what looks secret.
	Redaction redact.Known
	// Observer, if not nil, is told of every event too.
	Observer sigobserve.Observer
}

// A Member is the [sigobserve.Observer] and the [sigobserve.Gate] of one source
// in one process. It is safe for concurrent use.
type Member struct {
	stack *sigstack.Stack
	// These are nil without a portal.
	reporter *reporter
	follower *follower
}

// New returns a member. It starts no goroutine and sends nothing: see [Member.Run].
func New(config Config) (*Member, error) {
	config.Source.Name = cmp.Or(config.Source.Name, "default")
	config.Logger = cmp.Or(config.Logger, slog.Default())
	if config.Registerer == nil {
		config.Registerer = prometheus.DefaultRegisterer
	}
	stack, err := sigstack.New(config.Source, config.Policy,
		sigstack.WithRegisterer(config.Registerer), sigstack.WithLogger(config.Logger),
		sigstack.WithRedaction(config.Redaction), sigstack.WithObserver(config.Observer))
	if err != nil {
		return nil, err
	}
	if config.Portal == nil {
		return &Member{stack: stack}, nil
	}

	counter, err := sigstack.NewCounter(config.Registerer, config.Source, prometheus.CounterOpts{
		Name: "identity_signature_reports_dropped_total",
		Help: "Signature events that were given up on before the portal confirmed them.",
	})
	if err != nil {
		return nil, err
	}
	link := newLink(config.Portal, config.Source.Name, config.Logger)
	return &Member{
		stack:    stack,
		reporter: &reporter{link: link, queue: newQueue(counter), redactor: redact.New(config.Redaction)},
		follower: &follower{link: link, stack: stack},
	}, nil
}

// Observe records and judges an operation here, and queues it for the portal.
// If the queue is full, the portal goes without.
func (m *Member) Observe(e sigobserve.Event) {
	if m.reporter != nil {
		m.reporter.queue.Observe(e)
	}
	m.stack.Observe(e)
}

// Allow is [sigstack.Stack.Allow]. It decides from memory.
func (m *Member) Allow(principal string) error { return m.stack.Allow(principal) }

// Run reports, follows the portal and ends levels on time, until ctx ends. It
// then takes up to two seconds to send what is queued. Call it once.
func (m *Member) Run(ctx context.Context) {
	var tasks sync.WaitGroup
	if m.reporter != nil {
		tasks.Go(func() { m.reporter.run(ctx) })
		tasks.Go(func() { m.follower.run(ctx) })
	}
	m.stack.Run(ctx)
	tasks.Wait()
}

// Policy returns the policy in force: the portal's, once that has been heard.
func (m *Member) Policy() escalation.Config { return m.stack.Config() }

// Throttled lists the principals that are above normal here, by whoever's verdict.
func (m *Member) Throttled() []escalation.Standing { return m.stack.Throttled() }

// Dropped counts the events that the portal is not known to have taken, and never will be sent.
func (m *Member) Dropped() uint64 {
	if m.reporter == nil {
		return 0
	}
	return m.reporter.queue.dropped.Load()
}
