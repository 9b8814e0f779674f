package e2e

import (
	"testing"

	"github.com/statusportal/portal/internal/testenv"
)

func TestConsoleShowsFailingChecksLive(t *testing.T) {
	t.Parallel()
	api := startBackend(t)
	with := api.behindAPI()
	with.files["portal.yaml"] += `
  - {id: ledger, component: payments, target: "${LEDGER_URL}", critical: true, remediation: Ask the payments team.}
  - {id: prices, component: oracle, target: "${PRICES_URL}"}
  - {id: queue, component: trading, target: "tcp://` + testenv.ReserveAddress(t) + `", failAfter: 1}
`
	p := startPortal(t, with)
	console := p.openConsole()
	const fault = "The service reports a fault of its own."

	recording := recordPage(t, console)
	console.WaitForText("Nothing listens on that port.")
	wantText(t, "the failing checks", console.Text("#checks"), "Ask the payments team.", "LEDGER_URL", "not set")
	wantNoText(t, "the failing checks", console.Text("#checks"), "backend", "prices")
	api.broken.Store(true)
	console.WaitForText(fault)
	wantText(t, "the overview, never reloaded", recording(), api.url)
	audit(console)

	console.ClickLink("Dependencies")
	recording = recordPage(t, console)
	console.WaitFor("#dependency-backend .chart")
	wantEqual(t, "the dependencies listed", console.Count(".dependency"), 5)
	audit(console)
	api.broken.Store(false)
	console.WaitForNoText(fault)
	wantText(t, "the dependencies, never reloaded", recording(), fault)

	console.ClickButton("Probe everything now")
	console.WaitForText("Every dependency was probed just now.")
}
