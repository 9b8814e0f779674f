package e2e

import (
	"fmt"
	"os"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/testenv"
)

const sqliteFile = "data/portal.db"

func TestRevisionRisesAcrossARestore(t *testing.T) {
	t.Parallel()
	onEachDatabase(t, func(t *testing.T, database setup) {
		p := startPortal(t, database)
		p.change("/pause-control/activate", fields{"scope": "oracle", "reason": "In the copy."})
		backUp := backUpSQLite
		if database.postgres != "" {
			backUp = backUpPostgres
		}
		p.process().Stop(syscall.SIGTERM)
		restore := backUp(t, p)
		p.start()

		var highest int64
		for i := range 5 {
			highest = p.change("/pause-control/activate", fields{"scope": "trading", "reason": fmt.Sprintf("Lost write %d.", i)}).Revision
		}
		restore()

		view := p.waitForView("the copy is served", func(view status.PublicView) bool { return view.State == status.Degraded && !view.Stale })
		pause, _ := view.Pause("oracle")
		wantEqual(t, "the copy's pause", pause.PublicReason, "In the copy.")
		next := p.change("/pause-control/resume", fields{"scope": "oracle"}).Revision
		if view.Revision <= highest || next <= view.Revision {
			t.Errorf("the revision went from %d to %d at the restore, and then to %d", highest, view.Revision, next)
		}
	})
}

// backUpSQLite copies the file of a stopped portal. Putting it back takes a restart.
func backUpSQLite(t *testing.T, p *portal) (restore func()) {
	t.Helper()
	content, err := os.ReadFile(p.path(sqliteFile))
	must(t, err)
	return func() {
		p.process().Stop(syscall.SIGTERM)
		p.writeFile(sqliteFile, string(content))
		p.start()
	}
}

// backUpPostgres copies the database of a stopped portal. It is put back under the running one.
func backUpPostgres(t *testing.T, p *portal) (restore func()) {
	t.Helper()
	config, err := pgx.ParseConfig(p.postgres)
	must(t, err)
	conn, err := pgx.Connect(t.Context(), testenv.PostgresDatabase(t))
	must(t, err)
	execute := func(format string) {
		_, err := conn.Exec(t.Context(), fmt.Sprintf(format, config.Database))
		must(t, err)
	}

	execute("CREATE DATABASE %[1]s_copy TEMPLATE %[1]s")
	return func() {
		execute("DROP DATABASE %s WITH (FORCE)")
		execute("ALTER DATABASE %[1]s_copy RENAME TO %[1]s")
		must(t, conn.Close(t.Context()))
	}
}
