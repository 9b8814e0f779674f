package sigfleet

import (
	"log/slog"
	"testing"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/statusportal/portal/domain/redact"
	"github.com/statusportal/portal/domain/sigobserve"
)

// BenchmarkReport is an event's way through the queue and into a batch.
func BenchmarkReport(b *testing.B) {
	for name, err := range map[string]error{"success": nil, "forgery": sigobserve.ErrInvalidSignature} {
		b.Run(name, func(b *testing.B) {
			r := &reporter{
				link:     newLink(nil, "default", slog.New(slog.DiscardHandler)),
				queue:    newQueue(prometheus.NewCounter(prometheus.CounterOpts{Name: "dropped"})),
				redactor: redact.New(redact.Known{}),
			}
			event := sigobserve.Event{Op: sigobserve.OpVerify, Principal: sigobserve.Principal(nil), Outcome: sigobserve.OutcomeOf(err), Err: err}
			for b.Loop() {
				if r.queue.Observe(event); len(r.queue.events) == 1000 {
					r.nextBatch(1000)
				}
			}
		})
	}
}
