package e2e

import (
	"net/http"
	"syscall"
	"testing"

	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/testenv"
)

func TestADrainingReplicaServesUntilASecondSignal(t *testing.T) {
	t.Parallel()
	all := startReplicas(t, testenv.PostgresDatabase(t), setup{env: []string{"PORTAL_DRAIN=10m"}}, setup{})
	draining, other := all[0], all[1]
	pushes := draining.openSocket()

	draining.process().Signal(syscall.SIGTERM)
	draining.process().WaitForOutput("msg=stopping")
	wantAnswer(t, "readiness", draining.get("/health/ready"), http.StatusServiceUnavailable)
	wantAnswer(t, "liveness", draining.get("/health/live"), http.StatusOK)
	other.change("/pause-control/activate", fields{"scope": "trading", "reason": "A break."})
	pushes.waitFor(status.Paused)
	draining.change("/pause-control/resume", fields{"scope": "trading"})
	pushes.waitFor(status.Operational)

	wantEqual(t, "the exit code", draining.process().Stop(syscall.SIGTERM), 0)
	wantNoText(t, "the log", draining.log(), "level=WARN", "level=ERROR")
}
