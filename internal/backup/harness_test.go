package backup

import (
	"bytes"
	"context"
	"log/slog"
	"net/url"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/pquerna/otp/totp"
	"golang.org/x/sync/errgroup"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/redact"
	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/domain/uptime"
	"github.com/statusportal/portal/internal/auth"
	"github.com/statusportal/portal/internal/config"
	"github.com/statusportal/portal/internal/jobs"
	"github.com/statusportal/portal/internal/notify"
	"github.com/statusportal/portal/internal/service"
	"github.com/statusportal/portal/internal/store"
	"github.com/statusportal/portal/internal/testenv"
	"github.com/statusportal/portal/internal/vault"
	"github.com/statusportal/portal/views"
)

func TestMain(m *testing.M) { testenv.Main(m) }

const (
	sampleKey      = "this key is for tests and protects nothing"
	otherKey       = "another key, which is for tests as well"
	sampleOperator = "oncall@acme.example"
	samplePassword = "a password for tests"
	sampleReader   = "Reader@example.com"
	sampleReason   = `Prices from "Zürich" & elsewhere are late 🕑`
)

var (
	// The sample is made from sampleStart on, backed up at backupTime, and looked at at restoreTime.
	sampleStart = time.Date(2027, time.March, 1, 9, 0, 0, 123456000, time.UTC)
	backupTime  = sampleStart.Add(time.Hour)
	restoreTime = backupTime.Add(time.Minute)

	host = access.Caller{Actor: access.Host()}
)

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// sure is must for a call with a result: sure(call())(t).
func sure[T any](value T, err error) func(testing.TB) T {
	return func(tb testing.TB) T {
		tb.Helper()
		must(tb, err)
		return value
	}
}

// A database opens a new one that has no schema yet.
type database func(testing.TB) *store.Store

func openSQLite(tb testing.TB, path string) *store.Store {
	tb.Helper()
	db := sure(store.OpenSQLite(path))(tb)
	tb.Cleanup(func() { must(tb, db.Close()) })
	return db
}

func newSQLite(tb testing.TB) *store.Store {
	tb.Helper()
	return openSQLite(tb, filepath.Join(tb.TempDir(), "portal.db"))
}

func newPostgres(tb testing.TB) *store.Store {
	tb.Helper()
	db := sure(store.OpenPostgres(testenv.PostgresDatabase(tb)))(tb)
	tb.Cleanup(func() { must(tb, db.Close()) })
	return db
}

var databases = map[string]database{"sqlite": newSQLite, "postgres": newPostgres}

func onEachDatabase(t *testing.T, test func(*testing.T, database)) {
	for name, open := range databases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, open)
		})
	}
}

func vaultOf(tb testing.TB, key string) *vault.Vault {
	tb.Helper()
	return sure(vault.New(key))(tb)
}

func backUp(tb testing.TB, from Source) []byte {
	tb.Helper()
	var file bytes.Buffer
	sure(Write(tb.Context(), &file, from, backupTime))(tb)
	return file.Bytes()
}

func restore(tb testing.TB, content []byte, into Target, now time.Time) (Result, error) {
	tb.Helper()
	file, err := Open(bytes.NewReader(content))
	if err != nil {
		return Result{}, err
	}
	return file.Restore(tb.Context(), into, now)
}

// A portal has started on a database. Its clock moves only when told to, and it sends nothing.
type portal struct {
	Source

	now      time.Time
	saveDir  string
	auth     *auth.Service
	service  *service.Service
	notifier *notify.Notifier
	uptime   uptime.Ledger
}

func start(tb testing.TB, db *store.Store, key string, now time.Time) *portal {
	tb.Helper()
	ctx, logger, redactor := tb.Context(), slog.New(slog.DiscardHandler), redact.New(redact.Known{})
	p := &portal{Source: Source{Store: db, Vault: vaultOf(tb, key)}, now: now, saveDir: tb.TempDir()}
	clock := func() time.Time { return p.now }
	catalog := status.BuiltinCatalog()
	catalog.Dependencies = []status.Dependency{{ID: "redis", Component: "cache"}}

	p.auth = auth.New(auth.Options{
		Store: db, Vault: p.Vault, Now: clock, CheapHashing: true, RosterFile: filepath.Join(p.saveDir, "credentials.saved"),
		After: func(time.Duration) <-chan time.Time { return time.After(0) },
	})
	runner := sure(jobs.New(jobs.Options{Store: db, Logger: logger}))(tb)
	p.notifier = sure(notify.New(notify.Options{
		Store: db, Vault: p.Vault, Now: clock, Logger: logger,
		Jobs:     runner,
		Redactor: func() *redact.Redactor { return redactor },
		Setup: notify.Setup{
			Catalog: catalog,
			Site:    &views.Site{Zone: time.UTC, Base: &url.URL{Scheme: "https", Host: "status.acme.example"}},
			Notices: config.Notices{Email: new(config.Email), Channels: []config.Channel{{Type: config.Webhook, Name: "Pager"}}},
		},
	}))(tb)
	p.service = service.New(service.Options{
		Store: db, Vault: p.Vault, Now: clock, Logger: logger, SaveDir: p.saveDir,
		Setup:    service.Setup{Catalog: catalog, Zone: time.UTC},
		Redactor: func([]string) *redact.Redactor { return redactor },
		Publish:  func(_ *status.Situation, ledger uptime.Ledger) { p.uptime = ledger },
		Announce: SkipOldNews(p.notifier.Announce),
	})

	must(tb, db.Migrate(ctx))
	must(tb, p.auth.Prepare(ctx))
	must(tb, runner.Prepare(ctx))
	sure(p.auth.SetupLink(ctx))(tb)
	must(tb, p.service.Start(ctx))
	return p
}

// loseRedis runs the portal until it has stored a probe's verdict.
func (p *portal) loseRedis(tb testing.TB) {
	tb.Helper()
	ctx, stop := context.WithCancel(tb.Context())
	defer stop()
	var running errgroup.Group
	running.Go(func() error { return p.service.Run(ctx) })
	before := p.service.Situation().Facts.Revision
	p.service.ObserveHealth("redis", status.Unavailable)
	testenv.WaitUntil(tb, "the verdict is stored", func() bool { return p.service.Situation().Facts.Revision > before })
	stop()
	must(tb, running.Wait())
}

func (p *portal) signIn(tb testing.TB, code string) (session string, err error) {
	tb.Helper()
	return p.auth.StartSession(tb.Context(), auth.Attempt{Email: sampleOperator, Password: samplePassword, Code: code})
}

func (p *portal) code(tb testing.TB, secret string) string {
	tb.Helper()
	return sure(totp.GenerateCode(secret, p.now))(tb)
}

// events returns those of the deliveries in a state, sorted and each once.
func (p *portal) events(tb testing.TB, state store.DeliveryState) (events []string) {
	tb.Helper()
	for _, delivery := range sure(p.notifier.Deliveries(tb.Context(), state, store.Page{Size: 100}))(tb) {
		events = append(events, delivery.Event)
	}
	slices.Sort(events)
	return slices.Compact(events)
}
