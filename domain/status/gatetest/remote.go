package gatetest

import (
	"fmt"
	"time"

	"github.com/statusportal/portal/domain/status"
)

// A Write is a POST to the portal's API.
type Write struct {
	Route string
	Body  map[string]any
}

// Writes returns the requests that make the situation's changes in a running portal.
func (s Situation) Writes() []Write {
	writes := make([]Write, len(s.Changes))
	for i, change := range s.Changes {
		switch c := change.(type) {
		case status.PauseScope:
			writes[i] = Write{"/pause-control/activate", map[string]any{
				"scope": c.Scope, "reason": c.Reason.String(), "expiresAt": timeOrNull(c.ExpiresAt),
			}}
		case status.SetMaintenance:
			writes[i] = Write{"/status/maintenance", map[string]any{
				"reason": c.Reason.String(), "affectedScopes": c.AffectedScopes, "blocking": c.Blocking,
				"scheduledStartAt": timeOrNull(c.StartsAt), "estimatedEndAt": timeOrNull(c.EndsAt),
			}}
		case status.DeclareDegradation:
			writes[i] = Write{"/status/degradation", map[string]any{
				"componentId": c.Component, "reason": c.Reason.String(), "impact": c.Impact,
			}}
		default:
			panic(fmt.Sprintf("gatetest: no request is known for %T", change))
		}
	}
	return writes
}

func timeOrNull(t time.Time) *time.Time {
	if t.IsZero() {
		return nil
	}
	return &t
}

// CheckRefusal compares a refusal with the answer on a clock that cannot be
// stopped: elapsed is the time since the now of [Situations].
func (a Answer) CheckRefusal(got status.Refusal, state status.State, elapsed time.Duration) error {
	if got.Status != 503 || got.ErrorCode != "SERVICE_UNAVAILABLE" || !got.Retryable || got.State != state || got.Scope != a.Scope {
		return fmt.Errorf("got %+v, want a retryable 503 for scope %s in state %s", got, a.Scope, state)
	}
	least := a.RetryAfterSeconds - int(elapsed/time.Second)
	if got.RetryAfterSeconds < least || got.RetryAfterSeconds > a.RetryAfterSeconds {
		return fmt.Errorf("retryAfterSeconds is %d, want %d to %d", got.RetryAfterSeconds, least, a.RetryAfterSeconds)
	}
	return nil
}
