package sigfleet

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/statusportal/portal/client"
	"github.com/statusportal/portal/domain/redact"
	"github.com/statusportal/portal/domain/sigreport"
)

const (
	reportInterval = 100 * time.Millisecond
	flushTimeout   = 2 * time.Second
	// maxEventAge keeps a portal that is back from blocking anyone for what is long over.
	maxEventAge = 10 * time.Second
	// maxRefusals bounds the requests that one batch can cost.
	maxRefusals = 16
)

// A reporter sends the queue to the portal, each event at most once.
type reporter struct {
	*link

	queue    *queue
	redactor *redact.Redactor
	badEvent sync.Once
}

func (r *reporter) run(ctx context.Context) {
	// Sending outlives ctx, so that a stop cuts off neither a batch under way nor the flush.
	sending, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	context.AfterFunc(ctx, func() { time.AfterFunc(flushTimeout, cancel) })

	for wait := reportInterval; sleep(ctx, wait); {
		wait = max(reportInterval, pauseAfter(r.flush(sending)))
	}
	if r.flush(sending) != nil {
		r.queue.drop(len(r.queue.events))
	}
}

// flush sends what is queued now, and stops at the first batch that fails.
func (r *reporter) flush(ctx context.Context) error {
	for left := len(r.queue.events); left > 0; {
		var events []sigreport.Event
		if events, left = r.nextBatch(left); len(events) == 0 {
			continue
		}
		err := r.send(ctx, events)
		r.note(reporting, err)
		if err != nil {
			return err
		}
	}
	return nil
}

// send leaves out an event that the portal names as bad, as an older one might, and sends the rest again.
func (r *reporter) send(ctx context.Context, events []sigreport.Event) error {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	for refusals := 0; len(events) > 0; refusals++ {
		err := r.portal.ReportEvents(ctx, sigreport.Batch{Source: r.source, Events: events})
		if err == nil {
			break
		}
		i, named := refusedEvent(err)
		if !named || i >= len(events) || refusals == maxRefusals {
			r.queue.drop(len(events))
			return err
		}
		events = slices.Delete(events, i, i+1)
		r.dropBad(err)
	}
	return nil
}

func refusedEvent(err error) (index int, named bool) {
	problem, ok := errors.AsType[*client.Problem](err)
	if !ok || !errors.Is(err, client.ErrInvalid) {
		return 0, false
	}
	_, err = fmt.Sscanf(problem.Field, "events[%d]", &index)
	return index, err == nil && index >= 0
}

func (r *reporter) dropBad(cause error) {
	r.queue.drop(1)
	r.badEvent.Do(func() {
		r.logger.Warn("dropped a signature event that the portal does not accept; further ones are only counted", "error", cause)
	})
}
