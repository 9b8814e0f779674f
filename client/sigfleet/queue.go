package sigfleet

import (
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/statusportal/portal/client/sigstack"
	"github.com/statusportal/portal/domain/sigobserve"
)

const (
	// queueSize takes about 3 MiB.
	queueSize = 16_384
	// routineRoom keeps the last quarter for failures, which a flood of successes
	// or refusals would otherwise crowd out.
	routineRoom = queueSize * 3 / 4
)

type timedEvent struct {
	sigobserve.Event
	at time.Time
}

// A queue is the [sigobserve.Observer] that holds events until they are sent.
type queue struct {
	events  chan timedEvent
	dropped atomic.Uint64
	counter prometheus.Counter
}

func newQueue(counter prometheus.Counter) *queue {
	return &queue{events: make(chan timedEvent, queueSize), counter: counter}
}

// Observe neither waits nor allocates. All that is slow is left to the reporter.
func (q *queue) Observe(e sigobserve.Event) {
	if e.Op == sigobserve.OpEscalation {
		return // The portal makes its own.
	}
	failed := e.Outcome == sigobserve.OutcomeInvalid || e.Outcome == sigobserve.OutcomeError
	if !failed && len(q.events) >= routineRoom {
		q.drop(1)
		return
	}
	select {
	case q.events <- timedEvent{e, time.Now()}:
	default:
		q.drop(1)
	}
}

func (q *queue) drop(events int) {
	q.dropped.Add(uint64(events)) //nolint:gosec // A count is not negative.
	q.counter.Add(float64(events))
}

// droppedCounter returns the source's series of a metric that all members on a registry share.
func droppedCounter(registerer prometheus.Registerer, source sigstack.Source) (prometheus.Counter, error) {
	family := prometheus.NewCounterVec(prometheus.CounterOpts{
		Name: "identity_signature_reports_dropped_total",
		Help: "Signature events that were given up on before the portal confirmed them.",
	}, []string{"network", "channel", "namespace"})
	if err := registerer.Register(family); err != nil {
		taken, _ := errors.AsType[prometheus.AlreadyRegisteredError](err)
		var shared bool
		if family, shared = taken.ExistingCollector.(*prometheus.CounterVec); !shared {
			return nil, fmt.Errorf("register the count of dropped reports: %w", err)
		}
	}
	return family.GetMetricWithLabelValues(source.Network, source.Channel, source.Namespace)
}
