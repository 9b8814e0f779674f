package service

import (
	"testing"
	"time"

	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/domain/uptime"
	"github.com/statusportal/portal/internal/store"
	"github.com/statusportal/portal/internal/store/storetest"
	"github.com/statusportal/portal/internal/testenv"
)

func ownPostgres(t *testing.T) (*testenv.Postgres, *store.Store) {
	t.Helper()
	server := testenv.StartPostgres(t)
	db, err := store.OpenPostgres(server.Database(t))
	if err == nil {
		t.Cleanup(func() { _ = db.Close() })
		err = db.Migrate(t.Context())
	}
	if err != nil {
		t.Fatal(err)
	}
	return server, db
}

func TestALockIsHeldThroughAnOutageAndFiveMinutesMore(t *testing.T) {
	t.Parallel()
	server, db := ownPostgres(t)
	f := start(t, db, new(clock))
	f.do(Pause{Scope: "trading", Reason: "x", ExpiresAt: f.clock.in(time.Minute)})

	server.Stop()
	f.pass(time.Second)
	f.pass(time.Hour)
	f.wantState(status.Paused)
	if view := f.Situation().Public; !view.Stale || view.Components["database"].Impact != status.MajorOutage {
		t.Errorf("stale = %v, database = %+v", view.Stale, view.Components["database"])
	}
	if _, err := f.Submit(t.Context(), admin("ada"), Resume{Scope: "trading"}); fault.CodeOf(err) != fault.Unavailable {
		t.Errorf("a write during the outage = %v, want it unavailable", err)
	}

	server.Start()
	f.pass(time.Second)
	f.pass(status.HoldAfterOutage - time.Second)
	f.wantState(status.Paused)
	f.pass(time.Second)
	f.wantState(status.Operational)
}

func TestARestartInAnOutageServesWhatWasSavedAndStillHolds(t *testing.T) {
	t.Parallel()
	server, db := ownPostgres(t)
	saveDir := t.TempDir()
	w := startWatched(t, db, new(clock), saveDir)
	w.do(Pause{Scope: "trading", Reason: "Settling", ExpiresAt: w.clock.in(time.Minute)})

	server.Stop()
	w.clock.advance(time.Second)
	if unsaved := startWatched(t, db, w.clock, t.TempDir()); unsaved.Situation() != nil {
		t.Error("a portal with nothing saved has a status")
	}
	w = startWatched(t, db, w.clock, saveDir)
	w.observe("redis", status.Unavailable)
	w.pass(time.Hour)
	view := w.Situation().Public
	if !view.Stale || len(view.PausedScopes) != 1 || view.Components["cache"].State != status.Degraded {
		t.Fatalf("the saved status is %+v", view)
	}
	w.wantSpent("database", uptime.MajorOutage, time.Hour)

	server.Start()
	w = startWatched(t, db, w.clock, saveDir)
	w.wantState(status.Paused)
	w.pass(status.HoldAfterOutage)
	w.wantTriggers(status.SystemInit, status.PauseActivated,
		status.DependencyHealthChange, status.PauseActivated, status.DependencyHealthChange, // the outage, with its hold
		status.DependencyHealthChange, status.PauseExpired)
	w.wantSpent("database", uptime.MajorOutage, time.Hour)
}

func TestAnOlderDatabaseIsServedUnderAHigherRevision(t *testing.T) {
	saveDir, shared := t.TempDir(), new(clock)
	older := storetest.SQLite(t)
	startWatched(t, older(), shared, "").do(Pause{Scope: "defi", Reason: "Old"})
	newer := startWatched(t, storetest.SQLite(t)(), shared, saveDir)
	for _, scope := range []string{"trading", "payments", "oracle"} {
		newer.do(Pause{Scope: scope, Reason: "New"})
	}

	view := startWatched(t, older(), shared, saveDir).Situation().Public
	if shown := newer.Situation().Public.Revision; view.Revision <= shown || len(view.PausedScopes) != 1 {
		t.Errorf("revision %d after %d, with %+v", view.Revision, shown, view.PausedScopes)
	}
}
