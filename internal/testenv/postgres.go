package testenv

import (
	"errors"
	"testing"
)

// Postgres is a server that belongs to one test, which may take it down. Its
// methods fail that test on error, and must be called from its goroutine.
type Postgres struct {
	tb      testing.TB
	cluster *cluster
	frozen  *freeze // nil unless frozen
}

// StartPostgres starts a server that is removed when the test ends. A test that
// leaves the server alone should use the much quicker [PostgresDatabase].
func StartPostgres(tb testing.TB) *Postgres {
	tb.Helper()
	server, err := newCluster(postgresPrograms(tb))
	if err != nil {
		tb.Fatalf("start PostgreSQL: %v", err)
	}
	p := &Postgres{tb: tb, cluster: server}
	tb.Cleanup(func() {
		if err := errors.Join(p.thaw(), server.close()); err != nil {
			tb.Errorf("remove PostgreSQL: %v", err)
		}
	})
	return p
}

// Database returns the URL of a new, empty database.
func (p *Postgres) Database(tb testing.TB) string {
	tb.Helper()
	name, err := p.cluster.createDatabase()
	if err != nil {
		tb.Fatalf("create a database: %v", err)
	}
	return p.cluster.url(name)
}

// Stop shuts the server down: open connections break and new ones are refused.
func (p *Postgres) Stop() {
	p.tb.Helper()
	if err := errors.Join(p.thaw(), p.cluster.stop()); err != nil {
		p.tb.Fatalf("stop PostgreSQL: %v", err)
	}
}

// Start brings a stopped server back, on the same port and with the same data.
func (p *Postgres) Start() {
	p.tb.Helper()
	if err := p.cluster.start(); err != nil {
		p.tb.Fatalf("start PostgreSQL: %v", err)
	}
}

// Freeze suspends the server, which then looks like a hung host: connections
// stay open and new ones are accepted, but nothing answers.
func (p *Postgres) Freeze() {
	p.tb.Helper()
	if p.cluster.postmaster == nil || p.frozen != nil {
		p.tb.Fatal("freeze PostgreSQL: the server is not running")
	}
	var err error
	if p.frozen, err = freezeFamily(Program(p.tb, "pgrep"), p.cluster.postmaster.Pid); err != nil {
		p.tb.Fatalf("freeze PostgreSQL: %v", err)
	}
}

// Thaw lets a frozen server carry on where it was.
func (p *Postgres) Thaw() {
	p.tb.Helper()
	if err := p.thaw(); err != nil {
		p.tb.Fatalf("thaw PostgreSQL: %v", err)
	}
}

func (p *Postgres) thaw() error {
	if p.frozen == nil {
		return nil
	}
	frozen := p.frozen
	p.frozen = nil
	return frozen.thaw()
}
