package e2e

import (
	"database/sql"
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	_ "github.com/libtnb/sqlite" // Registers the driver.

	"github.com/statusportal/portal/domain/status"
)

func TestPageIgnoresAHeldSQLiteWriteLock(t *testing.T) {
	t.Parallel()
	p := startPortal(t, startBackend(t).behindAPI())
	before := p.change("/status/degradation", fields{"componentId": "cache", "reason": "Pages load slowly."})
	stopLoad := p.startLoad(func(view *status.PublicView) error {
		if diff := cmp.Diff(before.Components, view.Components); diff != "" || view.Stale {
			return fmt.Errorf("stale is %t, and the components differ by:\n%s", view.Stale, diff)
		}
		return nil
	})

	db, err := sql.Open("sqlite", "file:"+p.path(sqliteFile)+"?_txlock=immediate&_pragma=busy_timeout(30000)")
	must(t, err)
	defer func() { must(t, db.Close()) }()
	lock, err := db.BeginTx(t.Context(), nil)
	must(t, err)
	over := time.After(10 * time.Second)

	pause := fields{"scope": "trading", "reason": "A break."}
	wantAnswer(t, "a write", p.asAdmin(http.MethodPost, "/pause-control/activate", pause), http.StatusServiceUnavailable)
	wantEqual(t, "the history under the lock", p.operatorView().StateHistory, before.StateHistory)
	wantAnswer(t, "/health/dependencies", p.get("/health/dependencies"), http.StatusOK)
	<-over
	must(t, lock.Rollback())
	stopLoad()

	p.change("/pause-control/activate", pause)
	wantEqual(t, "the history", p.triggers(), []status.Trigger{status.SystemInit, status.DegradationDeclared, status.PauseActivated})
}
