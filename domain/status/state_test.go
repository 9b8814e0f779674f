package status_test

import (
	"testing"

	"github.com/statusportal/portal/domain/status"
)

func TestSeverity(t *testing.T) {
	for want, state := range []status.State{"operational", "degraded", "paused", "maintenance"} {
		equal(t, string(state), state.Severity(), want)
	}
}

func TestRemovingACauseStepsDownToTheNext(t *testing.T) {
	p := newPortal(t, degrade("api"), pause("oracle"), pause("trading"), pause("all"), openWindow())
	steps := []struct {
		change status.Change
		state  status.State
		code   int
	}{
		{status.Advance{}, status.Maintenance, 503},
		{status.ClearMaintenance{}, status.Paused, 503},
		{status.ResumeScope{Scope: "all"}, status.Paused, 200},
		{status.ResumeScope{Scope: " Trading "}, status.Degraded, 200},
		{status.ResumeScope{Scope: "oracle"}, status.Degraded, 200},
		{status.ClearDegradation{Component: "API"}, status.Operational, 200},
	}
	for _, step := range steps {
		p.do(bob, step.change)
		equal(t, "state after "+toJSON(t, step.change), p.view().State, step.state)
		equal(t, "code after "+toJSON(t, step.change), p.view().HTTPStatusCode, step.code)
	}
}
