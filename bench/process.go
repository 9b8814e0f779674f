//go:build linux

package main

import (
	"bytes"
	"context"
	"fmt"
	"net"
	"os/exec"
	"strings"
	"syscall"
	"time"
)

// patience is how long anything may take before its row fails.
const patience = time.Minute

// command runs a program on a list of cores, and never for longer than this one.
func command(ctx context.Context, cores, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "taskset", append([]string{"--cpu-list", cores, program}, args...)...) //nolint:gosec // Running programs is the job.
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGTERM}
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	cmd.WaitDelay = 20 * time.Second
	return cmd
}

// output runs a command that must succeed, and returns its standard output, trimmed.
func output(cmd *exec.Cmd) (string, error) {
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%.2000s%.2000s", cmd, err, stdout, &stderr)
	}
	return string(bytes.TrimSpace(stdout)), nil
}

// A server is a process that listens on loopback.
type server struct {
	cmd     *exec.Cmd
	address string
	exited  chan struct{}
}

// startServer returns once isReady, which it asks every millisecond, has no error.
func startServer(cmd *exec.Cmd, address string, isReady func(*server) error) (*server, error) {
	var printed strings.Builder
	cmd.Stdout, cmd.Stderr = &printed, &printed
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	s := &server{cmd: cmd, address: address, exited: make(chan struct{})}
	go func() {
		_ = cmd.Wait() // A server that ends early fails the requests to it.
		close(s.exited)
	}()

	for deadline := time.Now().Add(patience); ; {
		err := isReady(s)
		if err == nil {
			return s, nil
		}
		if time.Now().After(deadline) {
			s.stop()
		}
		select {
		case <-s.exited:
			return nil, fmt.Errorf("%s did not start: %w\n%s", cmd, err, &printed)
		case <-time.After(time.Millisecond):
		}
	}
}

func (s *server) pid() int { return s.cmd.Process.Pid }

func (s *server) url(path string) string { return "http://" + s.address + path }

func (s *server) stop() {
	_ = s.cmd.Cancel() // It fails only if the process has ended.
	select {
	case <-s.exited:
	case <-time.After(s.cmd.WaitDelay):
		_ = s.cmd.Process.Kill()
		<-s.exited
	}
}

func freeAddress() (string, error) {
	listener, err := net.ListenTCP("tcp4", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return "", err
	}
	return listener.Addr().String(), listener.Close()
}
