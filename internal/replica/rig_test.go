package replica_test

import (
	"context"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/redact"
	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/domain/uptime"
	"github.com/statusportal/portal/internal/jobs"
	"github.com/statusportal/portal/internal/probe"
	"github.com/statusportal/portal/internal/replica"
	"github.com/statusportal/portal/internal/service"
	"github.com/statusportal/portal/internal/store"
	"github.com/statusportal/portal/internal/testenv"
	"github.com/statusportal/portal/internal/vault"
)

func TestMain(m *testing.M) { testenv.Main(m) }

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// A setup says how a portal differs. Its name is also its place.
type setup struct {
	name, digest string
	// isDeaf leaves it without signals, and isStill without the service's loops, which would poll.
	isDeaf, isStill bool
}

// A portal is a replica with the parts that it ties together.
type portal struct {
	*replica.Replica

	tb      testing.TB
	service *service.Service
	// kill stops it without its leaving the list.
	kill func()
}

func start(tb testing.TB, databaseURL string, with setup) *portal {
	tb.Helper()
	db, err := store.OpenPostgres(databaseURL)
	must(tb, err)
	tb.Cleanup(func() { _ = db.Close() })
	logger := slog.New(slog.DiscardHandler)
	runner, err := jobs.New(jobs.Options{Store: db, Logger: logger, Place: with.name})
	must(tb, err)
	keys, err := vault.New(strings.Repeat("k", 32))
	must(tb, err)

	p, shown := &portal{tb: tb}, service.Setup{Catalog: status.BuiltinCatalog(), Zone: time.UTC}
	p.service = service.New(service.Options{
		Store: db, Setup: shown, Vault: keys, Logger: logger, SaveDir: tb.TempDir(),
		Redactor: func([]string) *redact.Redactor { return redact.New(redact.Known{}) },
		Publish:  func(*status.Situation, uptime.Ledger) {},
		Prepare:  func(ctx context.Context) error { return p.Prepare(ctx) },
	})
	options := replica.Options{
		Store: db, Service: p.service, Probes: probe.NewRunner(probe.Options{}), Jobs: runner, Logger: logger,
		Name: with.name, Place: with.name, Config: replica.Config{Digest: with.digest, Setup: shown}, Interval: 200 * time.Millisecond,
	}
	if !with.isDeaf {
		options.Listen = func(ctx context.Context, hear func(store.Signal)) error {
			return store.Listen(ctx, databaseURL, false, hear)
		}
	}
	p.Replica = replica.New(options)

	ctx, cancel := context.WithCancel(tb.Context())
	var running sync.WaitGroup
	p.kill = func() {
		cancel()
		running.Wait()
	}
	tb.Cleanup(p.kill)
	must(tb, db.Migrate(ctx))
	must(tb, runner.Prepare(ctx))
	must(tb, p.service.Start(ctx))
	running.Go(func() { p.Run(ctx) })
	if !with.isStill {
		running.Go(func() { _ = p.service.Run(ctx) })
	}
	return p
}

// change returns the revision that it made.
func (p *portal) change(reason string) int64 {
	p.tb.Helper()
	situation, err := p.service.Submit(p.tb.Context(), access.Caller{Actor: access.Host()}, service.Pause{Scope: "trading", Reason: reason})
	must(p.tb, err)
	return situation.Facts.Revision
}

func (p *portal) has(revision int64) bool { return p.service.Situation().Facts.Revision >= revision }

// waitFor waits until exactly these members meet a condition.
func (p *portal) waitFor(what string, meets func(replica.Member) bool, names ...string) {
	p.tb.Helper()
	testenv.WaitUntil(p.tb, strings.Join(names, " and ")+" "+what, func() bool {
		var got []string
		for _, member := range p.Members() {
			if meets(member) {
				got = append(got, member.Name)
			}
		}
		return slices.Equal(got, names)
	})
}

func isListed(replica.Member) bool { return true }

// execute returns the number of rows that a statement met.
func execute(tb testing.TB, databaseURL, statement string) int64 {
	tb.Helper()
	conn, err := pgx.Connect(tb.Context(), databaseURL)
	must(tb, err)
	defer func() { _ = conn.Close(tb.Context()) }()
	tag, err := conn.Exec(tb.Context(), statement)
	must(tb, err)
	return tag.RowsAffected()
}
