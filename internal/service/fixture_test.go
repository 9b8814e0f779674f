package service

import (
	"errors"
	"log/slog"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/redact"
	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/domain/uptime"
	"github.com/statusportal/portal/internal/store"
	"github.com/statusportal/portal/internal/testenv"
	"github.com/statusportal/portal/internal/vault"
)

func TestMain(m *testing.M) { testenv.Main(m) }

func admin(id string) access.Caller {
	return access.Caller{Actor: access.Actor{ID: id, Name: id + "@acme.example", Role: access.Admin}}
}

// A clock moves only when told to.
type clock struct{ passed atomic.Int64 }

func (c *clock) now() time.Time {
	return time.Date(2027, time.March, 1, 9, 0, 0, 0, time.UTC).Add(time.Duration(c.passed.Load()))
}

func (c *clock) advance(by time.Duration) { c.passed.Add(int64(by)) }

func (c *clock) in(wait time.Duration) *string { return new(c.now().Add(wait).Format(time.RFC3339)) }

// A fixture is a started Service whose loops the test turns by hand.
type fixture struct {
	*Service

	t     *testing.T
	clock *clock
}

func testOptions(db *store.Store, c *clock) Options {
	// New fails only on a key that is too short.
	keys, _ := vault.New(strings.Repeat("k", 32))
	return Options{
		Store:    db,
		Setup:    Setup{Catalog: status.BuiltinCatalog(), Zone: time.UTC},
		Redactor: func(addresses []string) *redact.Redactor { return redact.New(redact.Known{Addresses: addresses}) },
		Vault:    keys,
		Publish:  func(*status.Situation, uptime.Ledger) {},
		Logger:   slog.New(slog.DiscardHandler),
		Now:      c.now,
	}
}

func start(t *testing.T, db *store.Store, c *clock) fixture {
	t.Helper()
	return startWith(t, testOptions(db, c), c)
}

func startWith(t *testing.T, options Options, c *clock) fixture {
	t.Helper()
	f := fixture{Service: New(options), t: t, clock: c}
	if err := f.Start(t.Context()); err != nil {
		t.Fatal(err)
	}
	return f
}

func (f fixture) do(request Request) {
	f.t.Helper()
	if _, err := f.Submit(f.t.Context(), admin("ada"), request); err != nil {
		f.t.Fatal(err)
	}
}

// pass moves the clock as if the portal had been running, and turns both loops once.
func (f fixture) pass(by time.Duration) {
	f.t.Helper()
	f.clock.advance(by)
	f.watch.seenAt = f.clock.now()
	if err := errors.Join(f.sync(f.t.Context()), f.tick(f.t.Context())); err != nil {
		f.t.Fatal(err)
	}
}

func (f fixture) wantState(want status.State) {
	f.t.Helper()
	if got := f.Situation().Public.State; got != want {
		f.t.Fatalf("state = %s, want %s", got, want)
	}
}

// wantTriggers checks the whole stored history, oldest first, and that it is one chain.
func (f fixture) wantTriggers(want ...status.Trigger) {
	f.t.Helper()
	entries, err := f.History(f.t.Context(), store.Page{Size: 1000})
	if err != nil {
		f.t.Fatal(err)
	}
	var got []status.Trigger
	last := status.Operational
	for _, entry := range slices.Backward(entries) {
		if entry.From != last {
			f.t.Errorf("%q starts in %s, after an entry that ended in %s", entry.Headline, entry.From, last)
		}
		got, last = append(got, entry.Trigger), entry.To
	}
	if !slices.Equal(got, want) {
		f.t.Errorf("triggers = %v, want %v", got, want)
	}
}
