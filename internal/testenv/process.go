package testenv

import (
	"errors"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

// A Process is a program that runs beside a test. Its methods fail that test on
// error, and must be called from its goroutine.
type Process struct {
	tb     testing.TB
	cmd    *exec.Cmd
	exited <-chan struct{}
	output transcript
}

// StartProcess starts cmd and captures its output, which a failed test logs. The
// process is killed when the test ends and, on Linux, if the test binary dies.
func StartProcess(tb testing.TB, cmd *exec.Cmd) *Process {
	tb.Helper()
	p := &Process{tb: tb, cmd: cmd}
	cmd.Stdout, cmd.Stderr = &p.output, &p.output
	cmd.SysProcAttr = new(syscall.SysProcAttr)
	quitWithParent(cmd.SysProcAttr)

	var err error
	if p.exited, err = spawn(cmd); err != nil {
		tb.Fatalf("start %s: %v", cmd, err)
	}
	tb.Cleanup(func() {
		p.Stop(syscall.SIGKILL)
		if tb.Failed() {
			tb.Logf("%s printed:\n%s", cmd, p.Output())
		}
	})
	return p
}

// Output returns what the process has written to standard output and error so far.
func (p *Process) Output() string { return p.output.String() }

// WaitForOutput waits until the output matches a regular expression, and returns
// the last group of the first match.
func (p *Process) WaitForOutput(pattern string) string {
	p.tb.Helper()
	expression := regexp.MustCompile(pattern)
	WaitUntil(p.tb, "the process prints "+pattern, func() bool {
		return p.hasExited() || expression.MatchString(p.Output())
	})
	match := expression.FindStringSubmatch(p.Output())
	if match == nil {
		p.tb.Fatalf("the process ended (%v) without printing %s", p.cmd.ProcessState, pattern)
	}
	return match[len(match)-1]
}

// Signal sends a signal, unless the process has ended.
func (p *Process) Signal(signal os.Signal) {
	p.tb.Helper()
	if err := p.cmd.Process.Signal(signal); err != nil && !errors.Is(err, os.ErrProcessDone) {
		p.tb.Fatalf("signal %s: %v", p.cmd, err)
	}
}

// Stop is [Process.Signal] and then [Process.Wait].
func (p *Process) Stop(signal os.Signal) int {
	p.tb.Helper()
	p.Signal(signal)
	return p.Wait()
}

// Wait waits for the process to end. It returns the exit code, or -1 if a signal ended it.
func (p *Process) Wait() int {
	p.tb.Helper()
	select {
	case <-p.exited:
	case <-time.After(Patience):
		p.tb.Fatalf("%s still runs after %v", p.cmd, Patience)
	}
	return p.cmd.ProcessState.ExitCode()
}

func (p *Process) hasExited() bool {
	select {
	case <-p.exited:
		return true
	default:
		return false
	}
}

// A transcript is output that can be read while it is written.
type transcript struct {
	mu   sync.Mutex
	text strings.Builder
}

func (t *transcript) Write(chunk []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.text.Write(chunk)
}

func (t *transcript) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.text.String()
}
