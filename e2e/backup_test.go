package e2e

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/store"
	"github.com/statusportal/portal/internal/testenv"
)

// wantRefusal runs a command that must fail, and say why.
func wantRefusal(t *testing.T, process *testenv.Process, causes ...string) {
	t.Helper()
	wantEqual(t, "the exit status", process.Wait(), 1)
	wantText(t, "the refusal", process.Output(), causes...)
}

// secretKey returns the variable that gives another portal this one's key.
func (p *portal) secretKey() string {
	p.t.Helper()
	const variable = "PORTAL_SECRET_KEY="
	if i := slices.IndexFunc(p.env, func(entry string) bool { return strings.HasPrefix(entry, variable) }); i >= 0 {
		return p.env[i]
	}
	key, err := os.ReadFile(p.path("data/secret.key"))
	must(p.t, err)
	return variable + strings.TrimSpace(string(key))
}

func TestBackupUnderWritesMovesToTheOtherDatabase(t *testing.T) {
	t.Parallel()
	onEachDatabase(t, func(t *testing.T, database setup) {
		old := startPortal(t, database)
		oncall, token := old.addOperator("oncall@acme.example", "ADMIN"), old.adminToken()
		old.change("/pause-control/activate", fields{"scope": "oracle", "reason": "In the backup."})

		var (
			writer sync.WaitGroup
			writes atomic.Int64
		)
		ctx, stop := context.WithCancel(t.Context())
		defer writer.Wait()
		defer stop()
		writer.Go(func() {
			for i := 0; ctx.Err() == nil; i++ {
				route := []string{"/pause-control/activate", "/pause-control/resume"}[i%2]
				got, err := send(t.Context(), http.MethodPost, old.url(route), token, fields{"scope": "trading", "reason": fmt.Sprint("Write ", i)})
				if err != nil || got.code != http.StatusOK {
					t.Errorf("a write during the backup: %v, %v", got, err)
				}
				writes.Add(1)
			}
		})
		testenv.WaitUntil(t, "writes are coming in", func() bool { return writes.Load() > 2 })
		output(t, old.command("backup", "portal.backup"))
		stop()
		writer.Wait()
		highest := old.change("/pause-control/resume", fields{"scope": "oracle"}).Revision
		removed := output(t, old.command("token", "create", "--name", "later", "--role", "ADMIN"))

		// The other one has been started once, as a service manager would have it.
		other := setup{}
		if database.postgres == "" {
			other.postgres = testenv.PostgresDatabase(t)
		}
		next := startPortal(t, other)
		next.process().Stop(syscall.SIGTERM)
		next.env, next.token = append(next.env, old.secretKey()), token
		output(t, next.command("restore", old.path("portal.backup")))
		next.start()

		view := next.operatorView()
		pause, _ := view.Pause("oracle")
		wantEqual(t, "the pause", pause.PublicReason, "In the backup.")
		_, isPaused := view.Pause("trading")
		wantEqual(t, "the facts agree with the history", isPaused, view.StateHistory[0].Trigger == status.PauseActivated)
		if view.Revision <= highest {
			t.Errorf("the revision went from %d to %d", highest, view.Revision)
		}
		wantAnswer(t, "a token from after the backup", next.ask(removed, http.MethodGet, "/status/operator", nil), http.StatusUnauthorized)
		signIn := fields{"email": oncall.email, "password": oncall.password, "code": oncall.code(t)}
		wantAnswer(t, "signing in", next.ask("", http.MethodPost, "/api/v1/auth/login", signIn), http.StatusOK)
		next.change("/pause-control/resume", fields{"scope": "oracle"})
	})
}

func TestRestoreRefusesARunningPortal(t *testing.T) {
	t.Parallel()
	p := startPortal(t, setup{})
	output(t, p.command("backup", "portal.backup"))
	db, err := store.OpenSQLite(p.path(sqliteFile))
	must(t, err)
	defer db.Close()
	testenv.WaitUntil(t, "the portal runs its jobs", func() bool {
		var leader string
		must(t, db.View(t.Context(), func(tx *store.Tx) (err error) {
			leader, err = tx.JobLeader(time.Now())
			return err
		}))
		return leader != ""
	})
	wantRefusal(t, testenv.StartProcess(t, p.command("restore", "portal.backup")), "a portal is running with the data folder")

	// As for a replica on another host, only the database is left to tell.
	must(t, os.Remove(p.path("data/portal.lock")))
	wantRefusal(t, testenv.StartProcess(t, p.command("restore", "portal.backup")), "a portal is running on the database. Stop it first")
}

func TestSavedFilesDoNotOutliveARestore(t *testing.T) {
	t.Parallel()
	server := testenv.StartPostgres(t)
	p := startPortal(t, setup{postgres: server.Database(t)})
	p.change("/pause-control/activate", fields{"scope": "oracle", "reason": "In the backup."})
	output(t, p.command("backup", "portal.backup"))
	removed := output(t, p.command("token", "create", "--name", "later", "--role", "ADMIN"))
	highest := p.operatorViewIn(p.ask(removed, http.MethodPost, "/pause-control/resume", fields{"scope": "oracle"})).Revision
	p.process().Stop(syscall.SIGTERM)

	p.env = append(p.env, "PORTAL_DATABASE_URL="+server.Database(t))
	output(t, p.command("restore", "portal.backup"))
	server.Stop()
	p.start()
	wantNotReady(t, p)
	wantUnavailable(t, "the later token without the database", p.ask(removed, http.MethodGet, "/status/operator", nil))

	server.Start()
	view := p.waitForStale(false)
	if _, isPaused := view.Pause("oracle"); !isPaused || view.Revision <= highest {
		t.Errorf("want the backup's pause above revision %d, got %+v", highest, view)
	}
	wantAnswer(t, "the later token", p.ask(removed, http.MethodGet, "/status/operator", nil), http.StatusUnauthorized)
}
