package service

import (
	"testing"
	"time"

	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/store"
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
