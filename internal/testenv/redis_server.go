package testenv

import (
	"bytes"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"
)

// A redisServer is a data directory and the Redis process that runs on it.
type redisServer struct {
	program, dir      string
	password, address string

	process *os.Process // nil while stopped
	exited  <-chan struct{}
}

// startOnFreePort tries more than once, for the reason that [cluster.startOnFreePort] gives.
func (s *redisServer) startOnFreePort() error {
	for attempt := 1; ; attempt++ {
		address, err := freeAddress()
		if err != nil {
			return err
		}
		s.address = address.String()
		if err := s.start(); err == nil || attempt == 3 {
			return err
		}
	}
}

func (s *redisServer) start() error {
	if s.process != nil {
		return errors.New("the server is already running")
	}
	host, port, err := net.SplitHostPort(s.address)
	if err != nil {
		return err
	}
	log, err := os.Create(filepath.Join(s.dir, "log"))
	if err != nil {
		return err
	}
	defer log.Close()

	// With any save point, Redis also saves when it shuts down.
	cmd := exec.Command(s.program, "--bind", host, "--port", port, "--requirepass", s.password, "--save", "3600 1")
	cmd.Dir, cmd.Env = s.dir, []string{"LC_ALL=C"}
	cmd.Stdout, cmd.Stderr = log, log
	cmd.SysProcAttr = &syscall.SysProcAttr{}
	quitWithParent(cmd.SysProcAttr)
	if s.exited, err = spawn(cmd); err != nil {
		return err
	}
	s.process = cmd.Process

	if err := s.awaitReady(log.Name()); err != nil {
		return errors.Join(err, s.stop())
	}
	return nil
}

// awaitReady watches the log. Dialling the port instead could reach a stranger who took it first.
func (s *redisServer) awaitReady(log string) error {
	timeout := time.After(patience)
	for {
		output, err := os.ReadFile(log)
		if err != nil || bytes.Contains(output, []byte("Ready to accept connections")) {
			return err
		}
		select {
		case <-s.exited:
			output, err = os.ReadFile(log)
			return errors.Join(fmt.Errorf("the server exited while starting\n%s", output), err)
		case <-timeout:
			return fmt.Errorf("the server was not ready after %v\n%s", patience, output)
		case <-time.After(10 * time.Millisecond):
		}
	}
}

func (s *redisServer) stop() error {
	if s.process == nil {
		return nil
	}
	process := s.process
	s.process = nil
	if err := process.Signal(syscall.SIGTERM); err != nil && !errors.Is(err, os.ErrProcessDone) {
		return err
	}
	select {
	case <-s.exited:
		return nil
	case <-time.After(patience):
		return errors.Join(fmt.Errorf("the server had not stopped after %v", patience), process.Kill())
	}
}
