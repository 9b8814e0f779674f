package e2e

import (
	"net/http"
	"testing"

	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/testenv"
)

func TestPortalWithNeitherDatabaseNorSavedFacts(t *testing.T) {
	t.Parallel()
	server := testenv.StartPostgres(t)
	database := server.Database(t)
	server.Stop()
	p := startPortal(t, setup{postgres: database})

	wantNotReady(t, p)
	server.Start()
	wantEqual(t, "the state once the database is there", p.waitForStale(false).State, status.Operational)
	wantAnswer(t, "/health/ready", p.get("/health/ready"), http.StatusOK)
	wantAnswer(t, "the set-up link", p.get(p.setupLink()[len(p.url("")):]), http.StatusOK, "Set up your account")

	// From now on there are saved facts, and with nothing else wrong they are degraded.
	server.Stop()
	wantEqual(t, "the state without the database", p.waitForStale(true).State, status.Degraded)
	server.Start()
	wantEqual(t, "the state with it back", p.waitForStale(false).State, status.Operational)
	wantEqual(t, "the state after a write", p.change("/pause-control/activate", fields{"scope": "trading", "reason": "A break."}).State, status.Paused)
}

func TestCorruptSavedFactsLoseNothing(t *testing.T) {
	t.Parallel()
	server := testenv.StartPostgres(t)
	p := startPortal(t, setup{postgres: server.Database(t)})
	before := p.change("/pause-control/activate", fields{"scope": "trading", "reason": "A break."})
	p.kill()
	server.Stop()
	for _, name := range []string{"data/facts.saved", "data/history.saved"} {
		p.writeFile(name, "half a file")
	}

	p.start()
	wantText(t, "the log", p.process().Output(), "cannot use the saved facts", "facts.saved")
	wantNotReady(t, p)

	server.Start()
	p.waitForStale(false)
	after := p.operatorView()
	wantEqual(t, "the pauses", after.ActivePauses, before.ActivePauses)
	wantEqual(t, "the oldest history", after.StateHistory[len(after.StateHistory)-len(before.StateHistory):], before.StateHistory)

	// The portal notices the outage only after the contact that replaced the files.
	server.Stop()
	p.waitForStale(true)
	p.restart()
	wantNoText(t, "the log of the next start", p.process().Output(), "cannot use the saved")
	wantEqual(t, "the pauses that were saved anew", p.publicView().PausedScopes, before.PausedScopes)
}

// wantNotReady checks that a portal which knows nothing claims nothing.
func wantNotReady(t *testing.T, p *portal) {
	t.Helper()
	wantAnswer(t, "/health/live", p.get("/health/live"), http.StatusOK)
	for _, route := range []string{"/health/ready", "/health/dependencies", "/", "/status", "/status/ui-banner"} {
		got := p.get(route)
		wantAnswer(t, route, got, http.StatusServiceUnavailable)
		wantNoText(t, route, got.body, string(status.Operational))
	}
	write := p.ask("unknown", http.MethodPost, "/pause-control/resume", fields{"scope": "trading"})
	wantUnavailable(t, "a write", write)
}
