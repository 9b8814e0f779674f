package service

import (
	"strings"
	"testing"
	"time"

	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/domain/uptime"
	"github.com/statusportal/portal/internal/store"
	"github.com/statusportal/portal/internal/store/storetest"
)

// A watched fixture has two dependencies, and keeps what was published.
type watched struct {
	fixture

	published int
	uptime    uptime.Ledger
}

func probedSetup() Setup {
	catalog := status.BuiltinCatalog()
	catalog.Dependencies = []status.Dependency{
		{ID: "orders-db", Component: "api", Criticality: status.Critical},
		{ID: "redis", Component: "cache", Criticality: status.Optional},
	}
	return Setup{Catalog: catalog, Zone: time.UTC}
}

func startWatched(t *testing.T, db *store.Store, c *clock, saveDir string) *watched {
	t.Helper()
	w, options := new(watched), testOptions(db, c)
	options.Setup, options.SaveDir = probedSetup(), saveDir
	options.Publish = func(_ *status.Situation, past uptime.Ledger) { w.published, w.uptime = w.published+1, past }
	w.fixture = startWith(t, options, c)
	return w
}

func (w *watched) observe(dependency string, state status.DependencyState) {
	w.t.Helper()
	w.ObserveHealth(dependency, state)
	if err := w.sync(w.t.Context()); err != nil {
		w.t.Fatal(err)
	}
}

func (w *watched) wantSpent(component string, condition uptime.Condition, want time.Duration) {
	w.t.Helper()
	// The portal's first day has no data until its start.
	if condition == uptime.NoData {
		want += 9 * time.Hour
	}
	history := w.uptime.Summarize(nil, probedSetup().Catalog, w.clock.now(), time.UTC).Components[component]
	if got := history.Days[uptime.Window-1].Spent[condition]; got != want {
		w.t.Errorf("%s spent %v in condition %v, want %v", component, got, condition, want)
	}
}

func TestVerdictsMoveTheStatusAndOutliveARestart(t *testing.T) {
	storetest.Each(t, func(t *testing.T, open storetest.Opener) {
		w := startWatched(t, open(), new(clock), "")
		w.ObserveHealth("redis", status.Unavailable)
		w.observe("orders-db", status.Unavailable)

		w = startWatched(t, open(), w.clock, "")
		w.wantState(status.Degraded)
		situation := w.Situation()
		if api, cache := situation.Public.Components["api"], situation.Public.Components["cache"]; api.Impact != status.MajorOutage || cache.Impact != status.DegradedPerformance {
			t.Errorf("api = %s and cache = %s", api.Impact, cache.Impact)
		}
		if summary := situation.History[0].Summary(); !strings.Contains(summary, "API and Cache") || strings.Contains(summary, "orders-db") {
			t.Errorf("the public summary is %q", summary)
		}

		w.pass(time.Minute)
		w.observe("orders-db", status.Healthy)
		w.observe("redis", status.Disabled)
		w.wantState(status.Operational)
		w.wantTriggers(status.SystemInit, status.DependencyHealthChange, status.DependencyHealthChange, status.DependencyHealthChange)
		w.wantSpent("api", uptime.MajorOutage, time.Minute)
	})
}

func TestAVerdictThatChangesNothingPublishesNothing(t *testing.T) {
	w := startWatched(t, storetest.SQLite(t)(), new(clock), "")
	w.observe("redis", status.Slow)
	before := w.published
	w.observe("redis", status.Slow)
	w.observe("orders-db", status.Healthy)
	if w.published != before {
		t.Errorf("%d snapshots were built", w.published-before)
	}
}

func TestTimeOffIsNoDataForProbedComponentsAlone(t *testing.T) {
	storetest.Each(t, func(t *testing.T, open storetest.Opener) {
		w := startWatched(t, open(), new(clock), "")
		w.do(Pause{Scope: "trading", Reason: "x", ExpiresAt: w.clock.in(2 * time.Hour)})
		w.pass(time.Hour)

		w.clock.advance(5 * time.Hour)
		w = startWatched(t, open(), w.clock, "")
		w.pass(time.Hour)
		w.wantSpent("api", uptime.NoData, 5*time.Hour)
		w.wantSpent("api", uptime.Up, 2*time.Hour)
		w.wantSpent("trading", uptime.NoData, 0)
		w.wantSpent("trading", uptime.Paused, 2*time.Hour)
	})
}

func TestAFailureDuringMaintenanceLeavesTheUptimeAlone(t *testing.T) {
	w := startWatched(t, storetest.SQLite(t)(), new(clock), "")
	w.do(SetMaintenance{Reason: "x"})
	w.observe("orders-db", status.Unavailable)
	w.pass(time.Hour)
	if api := w.Situation().Public.Components["api"]; api.State != status.Maintenance || api.Impact != status.MajorOutage {
		t.Errorf("api = %+v", api)
	}
	w.wantSpent("api", uptime.Maintenance, time.Hour)
	w.wantSpent("api", uptime.MajorOutage, 0)
}

func TestAReloadThatRemovesAFailingDependencyStepsTheStateDown(t *testing.T) {
	w := startWatched(t, storetest.SQLite(t)(), new(clock), "")
	w.observe("orders-db", status.Unavailable)
	w.Reconfigure(Setup{Catalog: status.BuiltinCatalog(), Zone: time.UTC})
	w.wantState(status.Operational)
	w.pass(time.Second)

	w.Reconfigure(probedSetup())
	w.pass(time.Second)
	w.wantState(status.Operational)
	w.wantTriggers(status.SystemInit, status.DependencyHealthChange, status.ConfigurationChanged)
}

func TestASuspendedPortalWasNotWatching(t *testing.T) {
	w := startWatched(t, storetest.SQLite(t)(), new(clock), "")
	w.pass(time.Hour)
	w.clock.advance(2 * time.Hour)
	w.observe("orders-db", status.Unavailable)
	w.wantSpent("api", uptime.NoData, 2*time.Hour)
}

func TestAnOutageThatEndsBeforeItIsStoredIsStillInTheHistory(t *testing.T) {
	w := startWatched(t, storetest.SQLite(t)(), new(clock), "")
	w.ObserveHealth("orders-db", status.Unavailable)
	w.observe("orders-db", status.Healthy)
	w.pass(time.Second)
	w.wantState(status.Operational)
	w.wantTriggers(status.SystemInit, status.DependencyHealthChange, status.DependencyHealthChange)
}
