//go:build linux

package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"
)

// secretKey is fixed, so that a kept installation opens again. It guards only generated data.
const secretKey = "the benchmarks' key, which is no secret"

// An installation is a folder with a portal.yaml and seeded data. It is made when a row first needs it.
type installation struct {
	*bench
	size

	// databaseURL is empty for SQLite.
	databaseURL   string
	folder, token string
	failure       error
}

func (in *installation) row(name string) string { return in.name + "/" + name }

func (in *installation) path(name string) string { return filepath.Join(in.folder, name) }

func (in *installation) generator() generator { return newGenerator(in.size, in.seed) }

// command runs the portal on the server's core, with none of the caller's settings.
func (in *installation) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := command(ctx, in.serverCore, in.binary, args...)
	cmd.Dir, cmd.Env = in.folder, []string{"GOMAXPROCS=1", "PORTAL_SECRET_KEY=" + secretKey, "PORTAL_DATABASE_URL=" + in.databaseURL}
	return cmd
}

func (in *installation) prepare(ctx context.Context) error {
	if in.folder == "" && in.failure == nil {
		in.failure = in.create(ctx)
	}
	return in.failure
}

func (in *installation) create(ctx context.Context) (err error) {
	if in.folder, err = os.MkdirTemp(in.scratch, in.name); err != nil {
		return err
	}
	err = errors.Join(
		writeJSON(in.path("portal.yaml"), in.generator().config(in.probed.Listener.Addr().String())),
		writeJSON(in.path("incidents.json"), in.generator().statuspage(time.Now())))
	if err != nil {
		return err
	}
	if err := in.obtainData(ctx); err != nil {
		return err
	}
	if in.token, err = output(in.command(ctx, "token", "create", "--name", "bench", "--role", "ADMIN")); err != nil {
		return err
	}
	// Otherwise the first commits that are measured would wait for all of this to reach the disk.
	defer syscall.Sync()
	return in.warmUp(ctx)
}

// obtainData works on a copy of what is kept, so that every run starts from the same.
func (in *installation) obtainData(ctx context.Context) error {
	if in.keep == "" {
		return in.fill(ctx)
	}
	kept := filepath.Join(in.keep, fmt.Sprint(in.name, "-", in.seed))
	if exists(kept) {
		return os.CopyFS(in.path("data"), os.DirFS(kept))
	}
	if err := in.fill(ctx); err != nil {
		return err
	}
	if err := os.CopyFS(kept, os.DirFS(in.path("data"))); err != nil {
		return errors.Join(err, os.RemoveAll(kept))
	}
	return nil
}

// copyTo restores a backup into an empty PostgreSQL database.
func (in *installation) copyTo(ctx context.Context, databaseURL string) (*installation, error) {
	if err := in.prepare(ctx); err != nil {
		return nil, err
	}
	twin := *in
	twin.databaseURL, twin.folder = databaseURL, in.path("postgres")
	if err := errors.Join(os.Mkdir(twin.folder, 0o700), os.Link(in.path("portal.yaml"), twin.path("portal.yaml"))); err != nil {
		return nil, err
	}
	if _, err := output(in.command(ctx, "backup", twin.path("backup"))); err != nil {
		return nil, err
	}
	_, err := output(twin.command(ctx, "restore", "backup"))
	syscall.Sync()
	return &twin, err
}

func writeJSON(path string, value any) error {
	content, err := json.MarshalIndent(value, "", " ")
	if err != nil {
		return err
	}
	return os.WriteFile(path, content, 0o600)
}
