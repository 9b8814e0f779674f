package fleet

import (
	"context"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/statusportal/portal/domain/sigobserve"
)

// What one source may write to the log in each period. Escalations have a ration
// of their own, so that the failures of a flood do not crowd out what it led to.
const (
	rationPeriod     = 10 * time.Second
	failureRation    = 200
	escalationRation = 200
)

// rations keep a flood of events from becoming a flood of log lines.
type rations struct {
	logger *slog.Logger
	// These count the lines that were asked for in this period.
	failures, escalations atomic.Int64
}

// admit reports whether an event may be logged. A success always may: it logs
// at debug, which is off unless an operator wants to see everything.
func (r *rations) admit(event sigobserve.Event) bool {
	switch {
	case event.Op == sigobserve.OpEscalation:
		return r.escalations.Add(1) <= escalationRation
	case event.Outcome == sigobserve.OutcomeOK:
		return true
	default:
		return r.failures.Add(1) <= failureRation
	}
}

// renew starts a period, and says what the last one left out.
func (r *rations) renew(ctx context.Context) {
	failures := max(r.failures.Swap(0)-failureRation, 0)
	escalations := max(r.escalations.Swap(0)-escalationRation, 0)
	if failures+escalations > 0 {
		r.logger.WarnContext(ctx, "too many signature events to log; these were left out, and the metrics count them all",
			"failures", failures, "escalations", escalations)
	}
}
