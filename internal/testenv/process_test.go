package testenv_test

import (
	"os/exec"
	"syscall"
	"testing"

	"github.com/statusportal/portal/internal/testenv"
)

func TestProcessReportsItsOutputAndExitCode(t *testing.T) {
	t.Parallel()
	process := testenv.StartProcess(t, exec.Command(testenv.Program(t, "sh"), "-c", "echo port=80 >&2; exit 3"))
	if got := process.WaitForOutput(`port=(\d+)\n`); got != "80" {
		t.Errorf("WaitForOutput() = %q, want 80", got)
	}
	if got := process.Wait(); got != 3 {
		t.Errorf("Wait() = %d, want 3", got)
	}
}

func TestProcessEndsWithItsTest(t *testing.T) {
	t.Parallel()
	cmd := exec.Command(testenv.Program(t, "sleep"), "600")
	t.Run("owner", func(t *testing.T) { testenv.StartProcess(t, cmd) })

	if cmd.ProcessState == nil || cmd.ProcessState.Sys().(syscall.WaitStatus).Signal() != syscall.SIGKILL {
		t.Errorf("the process is %v, want it killed", cmd.ProcessState)
	}
}
