package testenv

import (
	"crypto/rand"
	"errors"
	"net/url"
	"testing"
)

// Redis is a server that belongs to one test, which may take it down. Its
// methods fail that test on error, and must be called from its goroutine.
type Redis struct {
	tb     testing.TB
	server *redisServer
	frozen *freeze // nil unless frozen
}

// StartRedis starts a server that asks for a password, and is removed when the test ends.
func StartRedis(tb testing.TB) *Redis {
	tb.Helper()
	server := &redisServer{program: Program(tb, "redis-server"), dir: tb.TempDir(), password: rand.Text()}
	if err := server.startOnFreePort(); err != nil {
		tb.Fatalf("start Redis: %v", err)
	}
	r := &Redis{tb: tb, server: server}
	tb.Cleanup(r.Stop)
	return r
}

// URL returns the server's address, with its password.
func (r *Redis) URL() string {
	location := url.URL{Scheme: "redis", User: url.UserPassword("", r.server.password), Host: r.server.address}
	return location.String()
}

// Stop shuts the server down: open connections break and new ones are refused.
func (r *Redis) Stop() {
	r.tb.Helper()
	if err := errors.Join(r.thaw(), r.server.stop()); err != nil {
		r.tb.Fatalf("stop Redis: %v", err)
	}
}

// Start brings a stopped server back, on the same port and with the same data.
func (r *Redis) Start() {
	r.tb.Helper()
	if err := r.server.start(); err != nil {
		r.tb.Fatalf("start Redis: %v", err)
	}
}

// Freeze suspends the server, which then looks like a hung host: connections
// stay open and new ones are accepted, but nothing answers.
func (r *Redis) Freeze() {
	r.tb.Helper()
	if r.server.process == nil || r.frozen != nil {
		r.tb.Fatal("freeze Redis: the server is not running")
	}
	var err error
	if r.frozen, err = freezeFamily(Program(r.tb, "pgrep"), r.server.process.Pid); err != nil {
		r.tb.Fatalf("freeze Redis: %v", err)
	}
}

// Thaw lets a frozen server carry on where it was.
func (r *Redis) Thaw() {
	r.tb.Helper()
	if err := r.thaw(); err != nil {
		r.tb.Fatalf("thaw Redis: %v", err)
	}
}

func (r *Redis) thaw() error {
	if r.frozen == nil {
		return nil
	}
	frozen := r.frozen
	r.frozen = nil
	return frozen.thaw()
}
