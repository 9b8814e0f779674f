package sigfleet

import (
	"errors"
	"time"

	"github.com/statusportal/portal/domain/sigreport"
)

const (
	// maxBatchBytes leaves room under the portal's 1 MiB for the event that passes it.
	maxBatchBytes = 1<<20 - 16<<10
	// maxEventBytes is more than the JSON of any valid event, less its error's text.
	maxEventBytes = 320
	// maxEscapeBytes is the most that JSON makes of one byte.
	maxEscapeBytes = len(`\u003c`)
)

// nextBatch takes up to limit events, which must be in the queue. It returns those
// that are worth sending, and how many it left.
func (r *reporter) nextBatch(limit int) (events []sigreport.Event, left int) {
	now := time.Now()
	events = make([]sigreport.Event, 0, min(limit, sigreport.MaxBatch))
	for size := 0; limit > 0 && len(events) < sigreport.MaxBatch && size < maxBatchBytes; limit-- {
		queued := <-r.queue.events
		if now.Sub(queued.at) > maxEventAge {
			r.queue.drop(1)
			continue
		}
		if queued.Err != nil {
			// A report hides only what looks secret, and not what is known to be.
			queued.Err = errors.New(r.redactor.Redact(queued.Err.Error()).String())
		}
		event := sigreport.From(queued.Event, r.clock.toPortal(queued.at))
		if err := event.Validate(); err != nil {
			r.dropBad(err)
			continue
		}
		events = append(events, event)
		size += maxEventBytes + maxEscapeBytes*len(event.Err)
	}
	return events, limit
}
