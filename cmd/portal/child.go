package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"
)

// The exit statuses that a shell gives a command with none of its own.
const (
	exitNotStarted = 126
	exitSignalBase = 128
)

// A child is a command that runs with this process's streams and signals.
type child struct {
	cmd     *exec.Cmd
	signals chan os.Signal
}

// newChild checks that the command exists. It catches signals from now until
// it has run or is released, so that none is lost just before the start.
func newChild(args []string, env environment) (*child, error) {
	if _, err := exec.LookPath(args[0]); err != nil {
		return nil, fmt.Errorf("nothing was locked, as the command cannot be run: %w", err)
	}
	//nolint:gosec,noctx // The operator chooses the command, and a signal is passed on where a context would kill.
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = env.stdin, env.stdout, env.stderr
	cmd.Env = slices.DeleteFunc(cmd.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return strings.EqualFold(name, tokenVariable) || strings.EqualFold(name, tokenFileVariable)
	})

	forwarded := []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT}
	c := &child{cmd: cmd, signals: make(chan os.Signal, len(forwarded))}
	for _, kind := range forwarded {
		// Catching an ignored signal would undo nohup.
		if !signal.Ignored(kind) {
			signal.Notify(c.signals, kind)
		}
	}
	return c, nil
}

func (c *child) release() { signal.Stop(c.signals) }

// holdBack waits, and reports whether the command may start. A signal forbids that, and releases the child.
func (c *child) holdBack(wait time.Duration) bool {
	select {
	case <-c.signals:
	case <-time.After(wait):
		if len(c.signals) == 0 {
			return true
		}
	}
	c.release()
	return false
}

// run returns an error, with the exit status to pass on, unless the command exits 0.
func (c *child) run() (int, error) {
	defer c.release()
	if err := c.cmd.Start(); err != nil {
		return exitNotStarted, fmt.Errorf("the command did not start: %w", err)
	}
	done := make(chan error, 1)
	go func() { done <- c.cmd.Wait() }()
	for {
		select {
		case caught := <-c.signals:
			// This fails if the command has just ended, which done reports next.
			_ = c.cmd.Process.Signal(caught)
		case err := <-done:
			if err != nil {
				return exitStatus(err), fmt.Errorf("the command failed: %w", err)
			}
			return 0, nil
		}
	}
}

func exitStatus(err error) int {
	exit, ok := errors.AsType[*exec.ExitError](err)
	if !ok {
		return 1
	}
	if wait, ok := exit.Sys().(syscall.WaitStatus); ok && wait.Signaled() {
		return exitSignalBase + int(wait.Signal())
	}
	return exit.ExitCode()
}
