//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
)

// A bench is what the rows of one run share.
type bench struct {
	options

	log io.Writer
	// root is the module's folder, and scratch is removed after the run.
	root, scratch                  string
	serverCore, loadCore, allCores string
	// probed is what the portal's probes ask.
	probed *httptest.Server
}

func (b *bench) open(ctx context.Context) (err error) {
	if b.serverCore, b.loadCore, b.allCores, err = chooseCores(); err != nil {
		return err
	}
	if b.root, err = output(command(ctx, b.allCores, "go", "list", "-m", "-f", "{{.Dir}}")); err != nil {
		return err
	}
	if b.scratch, err = os.MkdirTemp("", "portal-bench-"); err != nil {
		return err
	}
	if b.binary == "" {
		err = b.buildPortal(ctx)
	} else {
		b.binary, err = filepath.Abs(b.binary)
	}
	if err != nil {
		return err
	}
	b.probed = httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))

	// A second thread lets requests go out while a crowd polls its sockets.
	runtime.GOMAXPROCS(2)
	_, err = output(command(ctx, b.allCores, "taskset", "--all-tasks", "--cpu-list", "--pid", b.loadCore, strconv.Itoa(os.Getpid())))
	return err
}

func (b *bench) close() error {
	if b.probed != nil {
		b.probed.Close()
	}
	return os.RemoveAll(b.scratch)
}

func (b *bench) buildPortal(ctx context.Context) error {
	fmt.Fprintln(b.log, "Building the portal")
	b.binary = filepath.Join(b.scratch, "portal")
	build := command(ctx, b.allCores, "make", "-C", b.root, "build", "BINARY="+b.binary)
	if b.profile != "" {
		overlay, err := b.prepareProfiles()
		if err != nil {
			return err
		}
		build.Env = append(os.Environ(), "GOFLAGS="+os.Getenv("GOFLAGS")+" -overlay="+overlay)
	}
	_, err := output(build)
	return err
}

// compile runs a go command that takes -o, unless an earlier row has, and returns the program's path.
func (b *bench) compile(ctx context.Context, pkg string, goCommand ...string) (string, error) {
	program := filepath.Join(b.scratch, "programs", pkg, "program")
	if exists(program) {
		return program, nil
	}
	build := command(ctx, b.allCores, "go", append(goCommand, "-o", program, "./"+pkg)...)
	build.Dir = b.root
	_, err := output(build)
	return program, err
}

// describe names the hardware and the versions. A program that is not installed is left out.
func (b *bench) describe(ctx context.Context) string {
	model, _ := procField("/proc/cpuinfo", "model name") // Not every architecture has one.
	versions := []string{runtime.Version()}
	for _, ask := range [][]string{{b.binary, "version"}, {"uname", "-sr"}, {"wrk", "-v"}, {nginxProgram(), "-v"}, {postgresProgram("postgres"), "-V"}} {
		printed, _ := command(ctx, b.allCores, ask[0], ask[1:]...).CombinedOutput() // wrk exits with 1.
		line, _, _ := strings.Cut(string(printed), "\n")
		if line, _, _ = strings.Cut(line, " ["); line != "" && !strings.HasPrefix(line, "taskset") {
			versions = append(versions, strings.TrimPrefix(line, "nginx version: "))
		}
	}
	return fmt.Sprintf("%s, server on core %s and load on core %s; %s. Seed %d. Medians, with the middle half of the rounds in brackets.",
		model, b.serverCore, b.loadCore, strings.Join(versions, "; "), b.seed)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return !errors.Is(err, os.ErrNotExist)
}
