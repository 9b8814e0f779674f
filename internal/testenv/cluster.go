package testenv

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/jackc/pgx/v5"
)

const (
	superuser = "portal"

	// patience is generous because CI runs many packages at once on few cores.
	patience = time.Minute
)

// A cluster is a PostgreSQL data directory and the server that runs on it.
type cluster struct {
	programs string // the directory that holds initdb and postgres
	dir      string
	account  *syscall.Credential
	password string
	address  string

	postmaster *os.Process // nil while stopped
	exited     <-chan struct{}
}

// newCluster creates a cluster in a temporary directory and starts it.
func newCluster(programs string) (*cluster, error) {
	account, err := serverAccount()
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "portal-postgres-")
	if err != nil {
		return nil, err
	}
	c := &cluster{programs: programs, dir: dir, account: account, password: rand.Text()}
	if err = c.initialize(); err == nil {
		err = c.startOnFreePort()
	}
	if err != nil {
		return nil, errors.Join(err, c.close())
	}
	return c, nil
}

func (c *cluster) initialize() error {
	passwordFile := filepath.Join(c.dir, "password")
	if err := os.WriteFile(passwordFile, []byte(c.password), 0o600); err != nil {
		return err
	}
	if err := errors.Join(handOver(c.dir, c.account), handOver(passwordFile, c.account)); err != nil {
		return err
	}
	output, err := c.command("initdb",
		"--no-sync", "--no-locale", "--encoding=UTF8",
		"--auth=scram-sha-256", "--username="+superuser, "--pwfile="+passwordFile,
	).CombinedOutput()
	if err != nil {
		return fmt.Errorf("initdb: %w\n%s", err, output)
	}
	return nil
}

// startOnFreePort tries more than once, because another process can take a port
// between our finding it and the server's binding it.
func (c *cluster) startOnFreePort() error {
	for attempt := 1; ; attempt++ {
		address, err := freeAddress()
		if err != nil {
			return err
		}
		c.address = address.String()
		if err := c.start(); err == nil || attempt == 3 {
			return err
		}
	}
}

func (c *cluster) start() error {
	if c.postmaster != nil {
		return errors.New("the server is already running")
	}
	host, port, err := net.SplitHostPort(c.address)
	if err != nil {
		return err
	}
	log, err := os.Create(filepath.Join(c.dir, "log"))
	if err != nil {
		return err
	}
	defer log.Close()

	cmd := c.command("postgres", "-h", host, "-p", port,
		"--unix_socket_directories=", "--max_connections=300", "--shared_buffers=32MB",
		"--fsync=off", "--full_page_writes=off",
	)
	cmd.Stdout, cmd.Stderr = log, log
	if c.exited, err = spawn(cmd); err != nil {
		return err
	}
	c.postmaster = cmd.Process

	if err := c.awaitReady(); err != nil {
		stopErr := c.stop()
		output, readErr := os.ReadFile(log.Name())
		return errors.Join(fmt.Errorf("%w\n%s", err, output), stopErr, readErr)
	}
	return nil
}

// awaitReady watches the status line of the server's lock file, as pg_ctl does.
// Dialling the port instead could reach a stranger who took it first.
func (c *cluster) awaitReady() error {
	timeout := time.After(patience)
	for {
		lock, err := os.ReadFile(filepath.Join(c.dir, "data", "postmaster.pid"))
		if err == nil && bytes.Contains(lock, []byte("\nready")) {
			return nil
		}
		select {
		case <-c.exited:
			return errors.New("the server exited while starting")
		case <-timeout:
			return fmt.Errorf("the server was not ready after %v", patience)
		case <-time.After(10 * time.Millisecond):
		}
	}
}

// stop asks for a fast shutdown, which ends open connections and keeps the data.
func (c *cluster) stop() error {
	if c.postmaster == nil {
		return nil
	}
	postmaster := c.postmaster
	c.postmaster = nil
	if err := postmaster.Signal(syscall.SIGINT); err != nil && !errors.Is(err, os.ErrProcessDone) {
		return err
	}
	select {
	case <-c.exited:
		return nil
	case <-time.After(patience):
		return errors.Join(fmt.Errorf("the server had not stopped after %v", patience), postmaster.Kill())
	}
}

func (c *cluster) close() error {
	return errors.Join(c.stop(), os.RemoveAll(c.dir))
}

func (c *cluster) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(filepath.Join(c.programs, program), args...)
	cmd.Dir = c.dir
	// The developer's own PG* variables and locale must not reach the server.
	cmd.Env = []string{"PGDATA=" + filepath.Join(c.dir, "data"), "LC_ALL=C"}
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: c.account}
	quitWithParent(cmd.SysProcAttr)
	return cmd
}

func (c *cluster) url(database string) string {
	location := url.URL{
		Scheme:   "postgres",
		User:     url.UserPassword(superuser, c.password),
		Host:     c.address,
		Path:     database,
		RawQuery: "sslmode=disable",
	}
	return location.String()
}

func (c *cluster) createDatabase() (name string, err error) {
	name = "test_" + strings.ToLower(rand.Text())
	return name, c.execute("CREATE DATABASE " + name)
}

func (c *cluster) dropDatabase(name string) error {
	return c.execute("DROP DATABASE IF EXISTS " + name + " WITH (FORCE)")
}

func (c *cluster) execute(statement string) error {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	conn, err := pgx.Connect(ctx, c.url("postgres"))
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	_, err = conn.Exec(ctx, statement)
	return err
}
