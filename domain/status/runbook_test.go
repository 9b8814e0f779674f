package status_test

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/statusportal/portal/domain/status"
)

func TestRunbookCommandsRunAsPrinted(t *testing.T) {
	p := newPortal(t, degrade("api"), pause("trading"), openWindow(), window(minute(10), minute(20)))
	runbook := p.situation().Runbook("https://status.example/it's/")
	equal(t, "state", runbook.CurrentState, status.Maintenance)

	// The function stands in for curl, and prints the arguments that the shell gave it.
	script := `PORTAL_TOKEN=secret; curl() { printf '%s|' "$@"; echo; }`
	for _, step := range append(runbook.VerificationSteps, runbook.RollbackAndRecoverySteps...) {
		if status.IsCommand(step) {
			script += "\n" + step
		}
	}
	output, err := exec.Command("sh", "-euc", script).CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, output)
	}

	const (
		api  = "|https://status.example/it's/api/v1"
		post = "-sS|--fail-with-body|-H|Authorization: Bearer secret|-H|Content-Type: application/json|-d|"
	)
	equal(t, "calls", strings.Split(strings.TrimSuffix(string(output), "|\n"), "|\n"), []string{
		"-sS|-i" + api + "/status",
		"-sS|-i" + api + "/status/ui-banner",
		post + `{"id":"` + p.windowID(0) + `"}` + api + "/status/maintenance/clear",
		post + `{"scope":"trading"}` + api + "/pause-control/resume",
		post + `{"componentId":"api"}` + api + "/status/degradation/clear",
	})
}

func TestRunbookWarnsOfTheCausesActiveNow(t *testing.T) {
	tests := []struct {
		setup changes
		want  []string
	}{
		{changes{pause("trading"), status.ResumeScope{Scope: "trading"}}, nil},
		{changes{pause("trading")}, []string{"Trading has no end time", "ADMIN"}},
		{changes{openWindow()}, []string{"maintenance has no end time", "ADMIN"}},
		{changes{window(minute(5), minute(9))}, []string{"from 2030-01-01T12:05:00Z"}},
		{changes{windowUntil(minute(5)), pauseUntil("defi", minute(9))}, []string{"12:05:00Z", "12:09:00Z", "on its own", "ADMIN"}},
		{changes{degrade("api")}, []string{"until it is cleared"}},
	}
	for _, tt := range tests {
		warnings := newPortal(t, tt.setup...).situation().Runbook("").EdgeCaseWarnings
		equal(t, "number of "+toJSON(t, warnings), len(warnings), len(tt.want))
		for i, want := range tt.want {
			if !strings.Contains(warnings[i], want) {
				t.Errorf("warning %q lacks %q", warnings[i], want)
			}
		}
	}
}

func TestRunbookInAnOutage(t *testing.T) {
	p := newPortal(t)
	p.facts.Stale = true
	situation := p.situation()
	situation.Diagnostics = []status.Diagnostic{
		{ID: "cache", State: status.Disabled}, {ID: "store", State: status.Unavailable, Remediation: "Start it."},
	}
	runbook := situation.Runbook("")
	equal(t, "steps", runbook.RollbackAndRecoverySteps, []string{"The dependency store is unavailable. Start it."})
	equal(t, "warns of the database", strings.Contains(runbook.EdgeCaseWarnings[0], "database is unreachable"), true)
}

func TestRunbookNamesEachAlertedComponentOnce(t *testing.T) {
	situation := newPortal(t).situation()
	situation.Facts.Alerts = []status.Alert{
		{ID: "a", Component: "api", Impact: status.MajorOutage},
		{ID: "b", Component: "api", Impact: status.DegradedPerformance},
	}
	steps := situation.Runbook("https://status.example").RollbackAndRecoverySteps
	if len(steps) != 1 || !strings.HasPrefix(steps[0], "An alert is firing on API.") {
		t.Errorf("steps: %q", steps)
	}
}
