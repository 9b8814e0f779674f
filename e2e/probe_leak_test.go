package e2e

import (
	"crypto/rand"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/testenv"
)

// publicAnswers returns the headers and bodies of all that a visitor can ask for.
func (p *portal) publicAnswers() string {
	p.t.Helper()
	var all strings.Builder
	for _, route := range []string{"/", "/status", "/status/ui-banner", "/health/ready", "/health/dependencies", diagnosticsRoute, "/metrics"} {
		got := p.get(route)
		fmt.Fprintln(&all, got.header, got.body)
	}
	return all.String()
}

func TestFailingProbesLeakNothing(t *testing.T) {
	t.Parallel()
	onEachDatabase(t, func(t *testing.T, database setup) {
		closed, password, token := testenv.ReserveAddress(t), rand.Text()[:12], rand.Text()[:12]
		_, port, _ := strings.Cut(closed, ":")
		// As a name, which the portal's own address on its page cannot be taken for.
		authority := fmt.Sprintf("prober:%s@localhost:%s", password, port)
		with := configured(`
dependencies:
  - {id: web, component: api, target: "${WEB_URL}", critical: true, failAfter: 1}
  - {id: ledger, component: payments, target: "${LEDGER_URL}", critical: true, failAfter: 1}
  - {id: queue, component: trading, target: "${QUEUE_URL}", critical: true, failAfter: 1}
`,
			"WEB_URL=http://"+authority+"/health?token="+token,
			"LEDGER_URL=postgres://"+authority+"/orders?sslmode=disable",
			"QUEUE_URL=redis://"+authority)
		with.postgres = database.postgres
		p := startPortal(t, with)
		pushes := p.openSocket()
		console := p.signIn(p.addOperator("grace@example.com", "MAINTAINER"))
		p.refresh()
		pushes.waitForView(func(view *status.PublicView) bool {
			isDown := func(id string) bool { return view.Components[id].Impact == status.MajorOutage }
			return isDown("api") && isDown("payments") && isDown("trading")
		})

		secrets := []string{password, token, hex.EncodeToString([]byte(password)), base64.StdEncoding.EncodeToString([]byte("prober:" + password))}
		public := p.publicAnswers() + pushes.heard.String()
		wantNoText(t, "what the public sees", public, secrets...)
		wantNoText(t, "what the public sees", public, "localhost", "prober", "refused", "dial", "WEB_URL")
		// The digits alone may be part of a time or a hash.
		wantEqual(t, "the port in what the public sees", regexp.MustCompile(`[^\w.]`+port+`\b`).FindString(public), "")

		operatorView := p.asAdmin(http.MethodGet, "/status/operator", nil).body
		wantText(t, "the operator view", operatorView, "http://localhost:"+port+"/health", "refused")
		for where, text := range map[string]string{
			"the operator view": operatorView,
			"the diagnostics":   p.asAdmin(http.MethodGet, diagnosticsRoute, nil).body,
			"the metrics":       p.metrics(),
			"the console":       console.get("/console").body + console.get("/console/dependencies").body + console.get("/console/history").body,
		} {
			wantText(t, where, text, "ledger")
			wantNoText(t, where, text, secrets...)
		}
		wantNoText(t, "the log", p.log(), secrets...)
		wantNoText(t, "what is stored", p.stored(), secrets...)
	})
}
