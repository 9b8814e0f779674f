package e2e

import (
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/testenv"
)

const diagnosticsRoute = "/health/dependencies/diagnostics"

// A backend is a web service for the portal to probe.
type backend struct {
	url    string
	broken atomic.Bool
	probes atomic.Int64
}

func startBackend(t *testing.T) *backend {
	t.Helper()
	b := new(backend)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		b.probes.Add(1)
		if b.broken.Load() {
			w.WriteHeader(http.StatusBadGateway)
		}
	}))
	t.Cleanup(server.Close)
	b.url = server.URL
	return b
}

// behindAPI is the setup in which the component "api" follows the backend as closely as it can.
func (b *backend) behindAPI() setup {
	return configured(`
dependencies:
  - {id: backend, component: api, target: "${BACKEND_URL}", critical: true, interval: 1s, failAfter: 1}
`, "BACKEND_URL="+b.url)
}

// diagnostics returns them by id.
func (p *portal) diagnostics() map[string]status.Diagnostic {
	p.t.Helper()
	return p.diagnosticsAt(diagnosticsRoute)
}

// refresh has every dependency probed, and returns the diagnostics.
func (p *portal) refresh() map[string]status.Diagnostic {
	p.t.Helper()
	return p.diagnosticsAt(diagnosticsRoute + "?refresh=true")
}

func (p *portal) diagnosticsAt(route string) map[string]status.Diagnostic {
	p.t.Helper()
	got := p.asAdmin(http.MethodGet, route, nil)
	wantAnswer(p.t, route, got, http.StatusOK)
	byID := map[string]status.Diagnostic{}
	for _, diagnostic := range decode[struct{ Dependencies []status.Diagnostic }](p.t, got.body).Dependencies {
		byID[diagnostic.ID] = diagnostic
	}
	return byID
}

// waitForTriggers allows for a probe's verdict being shown before it is stored.
func (p *portal) waitForTriggers(want ...status.Trigger) {
	p.t.Helper()
	testenv.WaitUntil(p.t, "the history is complete", func() bool { return len(p.triggers()) >= len(want) })
	wantEqual(p.t, "the history", p.triggers(), want)
}
