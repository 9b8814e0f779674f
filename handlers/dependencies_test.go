package handlers_test

import (
	"crypto/rand"
	"net/http"
	"net/http/httptest"
	"net/url"
	"testing"
	"time"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/config"
	"github.com/statusportal/portal/internal/probe"
)

func withDependency(id, target string) setup {
	return setup{configure: func(cfg *config.Config) {
		dependency := status.Dependency{ID: id, Component: "api", Criticality: status.Critical}
		cfg.Catalog.Dependencies = []status.Dependency{dependency}
		cfg.Dependencies = []probe.Spec{{
			Dependency: dependency, Target: target, Interval: time.Hour, Timeout: 10 * time.Second, FailAfter: 1,
			ConfigKeys: []status.ConfigKey{{Key: "ORDERS_URL", Configured: true}}, Remediation: "Ask Q&A first.",
		}}
	}}
}

func TestDiagnosticsProbeOnRequestAndHoldNoCredential(t *testing.T) {
	failing := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) }))
	defer failing.Close()
	secret := rand.Text()
	p := newPortal(t, withDependency("orders", failing.URL+"/health?token="+secret))
	token, jar := p.token(access.Maintainer), p.signedIn(access.Maintainer)
	shown := texts(failing.URL+"/health", "502", "ORDERS_URL")
	p.refusal = new("portal.yaml:3: unknown key <x>")

	p.run(t, []row{
		{"a mistyped refresh", request{path: "/health/dependencies/diagnostics?refresh=yes", token: token}, want{status: 422, has: texts("refresh must be")}},
		{
			"a refresh",
			request{path: "/health/dependencies/diagnostics?refresh=true", token: token},
			want{status: 200, has: append(shown, `{"status":"unavailable"`, `"id":"store"`), lacks: texts(secret)},
		},
		{"the operator view", request{path: "/status/operator", token: token}, want{status: 200, has: shown, lacks: texts(secret)}},
		{"the button", request{path: "/console/dependencies/probe", form: url.Values{}, jar: jar}, want{status: 303}},
		{
			"the console",
			request{path: "/console/dependencies", jar: jar},
			want{status: 200, has: append(shown, "Ask Q&amp;A first.", "Recent checks: 0 answered"), lacks: texts(secret)},
		},
		{"a page past the last", request{path: "/console/dependencies?page=9223372036854775807", jar: jar}, want{status: 200, lacks: shown}},
		{"the overview", request{path: "/console", jar: jar}, want{status: 200, has: append(shown, "Failing checks", "unknown key &lt;x&gt;")}},
	})
}

func TestOnlyAHeartbeatTakesBeats(t *testing.T) {
	p := newPortal(t, withDependency("backup", "heartbeat"))
	token := p.token(access.Service)
	p.run(t, []row{
		{"a beat", request{method: "POST", path: "/heartbeats/Backup", token: token}, want{status: 204}},
		{"another dependency", request{method: "POST", path: "/heartbeats/store", token: token}, want{status: 404}},
	})
}
