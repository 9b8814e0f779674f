package sigfleet

import (
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/statusportal/portal/domain/sigobserve"
)

const (
	// queueSize takes about 3 MiB.
	queueSize = 16_384
	// refusalRoom keeps a blocked caller's refusals, which the portal only counts, from
	// crowding out what it judges. Successes and failures share all of the queue: to
	// favour failures would raise an honest caller's ratios at the portal.
	refusalRoom = queueSize * 3 / 4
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
	if e.Outcome == sigobserve.OutcomeThrottled && len(q.events) >= refusalRoom {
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
