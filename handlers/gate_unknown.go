package handlers

import (
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/statusportal/portal/domain/status"
)

// What the gates say while the portal has no status.
const (
	unknownState        = status.State("unknown")
	unknownRetrySeconds = 5
)

// closedGate stands in while the portal has no status. It judges as in
// maintenance, since unknown never means open.
func (s *server) closedGate() *status.Gate {
	view := &status.PublicView{State: status.Maintenance, Summary: "The status is not known yet."}
	for _, scope := range s.Config.Catalog.Scopes {
		view.Scopes = append(view.Scopes, scope.ID)
	}
	return status.NewGate(view, status.Routes{})
}

// gateWithoutStatus goes by the method alone, as a proxy does that cannot reach the portal.
func (s *server) gateWithoutStatus(c echo.Context, asked gateQuestion) error {
	gate, request := s.closedGate(), status.Request{Method: asked.Method, Path: "/", Scope: asked.Scope}
	allowed, err := gate.Allows(request)
	if err != nil {
		return err
	}
	if allowed {
		return c.NoContent(http.StatusNoContent)
	}
	refusal := gate.Refusal(request, time.Now())
	refusal.State, refusal.RetryAfterSeconds = unknownState, unknownRetrySeconds
	return sendRefusal(c, asked, refusal)
}

func (s *server) decideJobWithoutStatus(job status.Job) (status.JobDecision, error) {
	decision, err := s.closedGate().Job(job, time.Now())
	if err != nil {
		return status.JobDecision{}, err
	}
	decision.State = unknownState
	if decision.Decision == status.Defer {
		decision.RetryAfterSeconds = new(unknownRetrySeconds)
	}
	return decision, nil
}
