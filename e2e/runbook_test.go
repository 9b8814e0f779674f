package e2e

import (
	"os"
	"os/exec"
	"slices"
	"testing"

	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/testenv"
)

func TestPublicStatusRunbookRunsAsPrinted(t *testing.T) {
	t.Parallel()
	testenv.Program(t, "curl")
	p := startPortal(t, setup{})
	p.change("/status/degradation", fields{"componentId": "cache", "reason": "Pages load slowly."})
	p.change("/pause-control/activate", fields{"scope": "trading", "reason": "Orders cannot be saved."})
	runbook := p.change("/status/maintenance", fields{"reason": "An upgrade."}).Runbook

	run := func(command string) string {
		shell := exec.Command(testenv.Program(t, "sh"), "-c", command)
		shell.Env = []string{"PATH=" + os.Getenv("PATH"), "PORTAL_TOKEN=" + p.adminToken()}
		return output(t, shell)
	}

	var verified string
	for _, command := range commandsAmong(runbook.VerificationSteps) {
		verified += run(command)
	}
	wantText(t, "what the checks print", verified, "HTTP/1.1 503", `"state":"maintenance"`, `"badgeText"`)

	var states []status.State
	for _, command := range commandsAmong(runbook.RollbackAndRecoverySteps) {
		run(command)
		states = append(states, p.publicView().State)
	}
	wantEqual(t, "the state after each command", states, []status.State{status.Paused, status.Degraded, status.Operational})
}

func commandsAmong(steps []string) []string {
	return slices.DeleteFunc(slices.Clone(steps), func(step string) bool { return !status.IsCommand(step) })
}
