package e2e

import (
	"net/http"
	"testing"

	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/testenv"
)

func TestMissedHeartbeatTakesItsComponentDown(t *testing.T) {
	t.Parallel()
	p := startPortal(t, configured(`
dependencies:
  - {id: backup, component: reconciliation, target: heartbeat, interval: 2s, critical: true}
`))
	job := output(t, p.command("token", "create", "--name", "cron", "--role", "SERVICE"))
	pushes := p.openSocket()
	missed := pushes.waitFor(status.Degraded).PublicStatus
	wantEqual(t, "the impact", missed.Components["reconciliation"].Impact, status.MajorOutage)
	wantText(t, "the remediation", p.diagnostics()["backup"].Remediation, "POST /heartbeats/backup")

	wantAnswer(t, "a beat with no token", p.ask("", http.MethodPost, "/heartbeats/backup", nil), http.StatusUnauthorized)
	wantAnswer(t, "an unknown beat", p.ask(job, http.MethodPost, "/heartbeats/restore", nil), http.StatusNotFound)
	wantEqual(t, "the state after beats that do not count", p.diagnostics()["backup"].State, status.Unavailable)

	wantAnswer(t, "a beat", p.ask(job, http.MethodPost, "/heartbeats/backup", nil), http.StatusNoContent)
	pushes.waitFor(status.Operational)
	pushes.waitFor(status.Degraded)
}

func TestUnsetVariableIsShownToOperatorsOnly(t *testing.T) {
	t.Parallel()
	p := startPortal(t, configured(`
dependencies:
  - {id: ledger, component: payments, target: "${LEDGER_URL}", critical: true}
  - {id: prices, component: oracle, target: "${PRICES_URL}"}
`))
	view := p.waitForImpact("payments", status.DegradedPerformance)
	wantEqual(t, "the state", view.State, status.Degraded)
	wantEqual(t, "the optional one's component", view.Components["oracle"].State, status.Operational)

	found := p.diagnostics()
	wantEqual(t, "the critical one", found["ledger"].State, status.Misconfigured)
	wantEqual(t, "the optional one", found["prices"].State, status.Disabled)
	wantEqual(t, "the keys", found["ledger"].ConfigKeys, []status.ConfigKey{{Key: "LEDGER_URL"}})
	wantText(t, "the remediation", found["ledger"].Remediation, "Set LEDGER_URL")
	wantNoText(t, "the public's answers", p.publicAnswers(), "LEDGER_URL", "PRICES_URL")
}

func TestRefreshProbesAtOnce(t *testing.T) {
	t.Parallel()
	api := startBackend(t)
	p := startPortal(t, configured(`
dependencies:
  - {id: backend, component: api, target: "${BACKEND_URL}", critical: true, interval: 9600h}
`, "BACKEND_URL="+api.url))
	testenv.WaitUntil(t, "the first probe is done", func() bool { return p.diagnostics()["backend"].CheckedAt != nil })
	api.broken.Store(true)

	wantAnswer(t, "a visitor's refresh", p.get(diagnosticsRoute+"?refresh=true"), http.StatusUnauthorized)
	wantEqual(t, "the error without a refresh", p.diagnostics()["backend"].Error, nil)
	wantEqual(t, "the probes without a refresh", api.probes.Load(), 1)

	first := p.refresh()["backend"]
	wantEqual(t, "the state after one failure", first.State, status.Healthy)
	wantText(t, "the remediation", first.Remediation, "a fault of its own")
	wantEqual(t, "the state after two", p.refresh()["backend"].State, status.Unavailable)
	wantEqual(t, "the probes", api.probes.Load(), 3)
	p.waitForImpact("api", status.MajorOutage)
	wantAnswer(t, "/health/dependencies", p.get("/health/dependencies"), http.StatusServiceUnavailable, "unavailable")
}

func TestDependencyStaysDownAcrossARestart(t *testing.T) {
	t.Parallel()
	api := startBackend(t)
	api.broken.Store(true)
	p := startPortal(t, api.behindAPI())
	p.waitForEntry(status.DependencyHealthChange)

	p.restart()
	wantEqual(t, "the first impact that is served", p.publicView().Components["api"].Impact, status.MajorOutage)
	wantEqual(t, "the first diagnosis", p.diagnostics()["backend"].State, status.Unavailable)
	p.refresh()

	api.broken.Store(false)
	p.waitForImpact("api", status.NoImpact)
	p.waitForTriggers(status.SystemInit, status.DependencyHealthChange, status.DependencyHealthChange)
}
