//go:build linux

package main

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"

	"github.com/jackc/pgx/v5"
)

// nobody runs PostgreSQL for root, whom it refuses.
const nobody = 65534

// postgresProgram also looks where Debian keeps them. It returns "" if there is none.
func postgresProgram(name string) string {
	if debian, _ := filepath.Glob("/usr/lib/postgresql/*/bin/" + name); len(debian) > 0 {
		return debian[len(debian)-1]
	}
	path, _ := exec.LookPath(name)
	return path
}

// startPostgres starts a server on the load's core. Unlike the tests' server, it waits for the disk.
func (b *bench) startPostgres(ctx context.Context) (url string, stop func(), err error) {
	address, err := freeAddress()
	if err != nil {
		return "", nil, err
	}
	folder, err := os.MkdirTemp("", "portal-bench-postgres-")
	if err != nil {
		return "", nil, err
	}
	password := rand.Text()
	url = fmt.Sprintf("postgres://bench:%s@%s/postgres?sslmode=disable", password, address)
	s, err := b.runPostgres(ctx, folder, address, password, url)
	if err != nil {
		return "", nil, errors.Join(err, os.RemoveAll(folder))
	}
	return url, func() {
		s.stop()
		_ = os.RemoveAll(folder) // It is only a temporary folder.
	}, nil
}

func (b *bench) runPostgres(ctx context.Context, folder, address, password, url string) (*server, error) {
	passwordFile := filepath.Join(folder, "password")
	err := os.WriteFile(passwordFile, []byte(password), 0o600)
	var account *syscall.Credential
	if os.Geteuid() == 0 {
		account = &syscall.Credential{Uid: nobody, Gid: nobody}
		err = errors.Join(err, os.Chown(folder, nobody, nobody), os.Chown(passwordFile, nobody, nobody))
	}
	if err != nil {
		return nil, err
	}
	program := func(name string, args ...string) *exec.Cmd {
		cmd := command(ctx, b.loadCore, postgresProgram(name), append(args, "-D", "data")...)
		cmd.Dir, cmd.Env, cmd.SysProcAttr.Credential = folder, []string{"LC_ALL=C"}, account
		return cmd
	}
	if _, err := output(program("initdb", "--no-sync", "--encoding=UTF8", "--auth=scram-sha-256", "--username=bench", "--pwfile=password")); err != nil {
		return nil, err
	}
	host, port, _ := net.SplitHostPort(address) // It is a listener's.
	return startServer(program("postgres", "-h", host, "-p", port, "-k", ""), address, func(*server) error {
		conn, err := pgx.Connect(ctx, url)
		if err != nil {
			return err
		}
		return conn.Close(ctx)
	})
}
