package handlers_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/service"
)

// submit makes a change behind the handlers' back.
func (p *portal) submit(change service.Request) {
	p.tb.Helper()
	_, err := p.service.Submit(p.tb.Context(), host(), change)
	must(p.tb, err)
}

func (p *portal) view() *status.PublicView { return p.service.Situation().Public }

// staysUnchanged fails the test if the status changes from now until its end.
func (p *portal) staysUnchanged() {
	before := p.view().Revision
	p.tb.Cleanup(func() {
		if after := p.view().Revision; after != before {
			p.tb.Errorf("the revision went from %d to %d", before, after)
		}
	})
}

// eachPrefix runs a test at the root and under /api/v1.
func eachPrefix(t *testing.T, test func(t *testing.T, prefix string)) {
	t.Helper()
	t.Run("root", func(t *testing.T) { test(t, "") })
	t.Run("v1", func(t *testing.T) { test(t, "/api/v1") })
}

func inState(state status.State) headers { return headers{status.StateHeader: string(state)} }

func fromNow(d time.Duration) *string { return new(time.Now().Add(d).UTC().Format(time.RFC3339)) }

func TestStateStepsUpAndDown(t *testing.T) {
	eachPrefix(t, func(t *testing.T, prefix string) {
		p := newPortal(t, setup{})
		admin := p.token(access.Admin)
		read := func(path string) request { return request{path: prefix + path} }
		write := func(path, body string) request { return request{path: prefix + path, body: body, token: admin} }
		operatorView := func(state status.State, has ...string) want {
			return want{status: 200, has: append(has, `{"state":"`+string(state), `"runbook"`), headers: headers{
				status.StateHeader: string(state), "Cache-Control": "no-store", "Access-Control-Allow-Origin": "",
				"Cross-Origin-Resource-Policy": "same-origin", "Content-Type": "application/json",
			}}
		}
		p.run(t, []row{
			{"all is well", read("/status"), want{
				status: 200, has: texts(`{"state":"operational"`, `"pausedScopes":[]`, `"retryAfterSeconds":null`),
				lacks: texts("runbook"), headers: inState(status.Operational),
			}},
			{"no banner", read("/status/ui-banner"), want{status: 200, has: texts(`"visible":false`)}},
			{"degrade", write("/status/degradation", `{"componentId":" Cache ","reason":"Slow","impact":"partial_outage"}`), operatorView(status.Degraded, `"partial_outage"`)},
			{"pause", write("/pause-control/activate", `{"scope":"TRADING","reason":"Halted"}`), operatorView(status.Paused, `"activePauseScopes":["trading"]`)},
			{"one paused scope is 200", read("/health/status"), want{status: 200, has: texts(`"tradingEnabled":false`), headers: headers{"Retry-After": ""}}},
			{"maintain", write("/status/maintenance", `{"reason":"Upgrade"}`), operatorView(status.Maintenance)},
			{"maintenance is 503", read("/status"), want{status: 503, has: texts(`"httpStatusCode":503`, "Upgrade"), headers: headers{
				"Retry-After": "300", status.StateHeader: "maintenance", "Content-Type": "application/json",
			}}},
			{"so is its twin", read("/health/status"), want{status: 503, headers: headers{"Retry-After": "300"}}},
			{"the banner stays 200", read("/status/ui-banner"), want{status: 200, has: texts(`"severity":"info"`)}},
			{"the page stays 200", request{path: "/"}, want{status: 200, has: texts("Upgrade", "Halted", "Slow")}},
			{"still alive", read("/health/live"), want{status: 200, headers: inState(status.Maintenance)}},
			{"still ready", read("/health/ready"), want{status: 200, headers: headers{"Cache-Control": "no-store"}}},
			{"the operator view stays 200", request{path: prefix + "/status/operator", token: admin}, operatorView(status.Maintenance)},
			{"so does its twin", request{path: prefix + "/health/status/operator", token: admin}, operatorView(status.Maintenance)},
			{"errors carry the state", read("/nowhere"), want{status: 404, headers: inState(status.Maintenance)}},
			{"clear with no body", request{method: http.MethodPost, path: prefix + "/status/maintenance/clear", token: admin}, operatorView(status.Paused)},
			{"resume", write("/pause-control/resume", `{"scope":"trading","reason":"Ledger agrees"}`), operatorView(status.Degraded, "Ledger agrees")},
			{"a note is not public", read("/status"), want{status: 200, lacks: texts("Ledger agrees")}},
			{"clear the degradation", write("/status/degradation/clear", `{"componentId":"cache"}`), operatorView(status.Operational)},
			{"lift what is not set", write("/pause-control/resume", `{"scope":"trading"}`), operatorView(status.Operational)},
			{"pause all", write("/pause-control/activate", `{"scope":"all","reason":"Stop"}`), operatorView(status.Paused)},
			{"all paused is 503", read("/status"), want{status: 503, headers: headers{"Retry-After": "60"}}},
		})
	})
}

func TestWindowsAreMovedAndCancelledByID(t *testing.T) {
	p := newPortal(t, setup{})
	admin := p.token(access.Admin)
	p.submit(service.SetMaintenance{Reason: "Move", ScheduledStartAt: new("2090-01-01T09:00:00Z")})
	id := p.view().MaintenanceWindows[0].ID
	p.run(t, []row{
		{
			"move",
			request{path: "/status/maintenance", token: admin, body: `{"id":"` + id + `","reason":"Move","scheduledStartAt":"2090-01-02T09:00:00Z","affectedScopes":["oracle"]}`},
			want{status: 200, has: texts(`"scheduledStartAt":"2090-01-02T09:00:00Z"`, `"affectedScopes":["oracle"]`), headers: inState(status.Operational)},
		},
		{"no id keeps it", request{path: "/status/maintenance/clear", token: admin, body: `{}`}, want{status: 200, lacks: texts(`"maintenanceWindows":[]`)}},
		{"cancel", request{path: "/status/maintenance/clear", token: admin, body: `{"id":"` + id + `"}`}, want{status: 200, has: texts(`"maintenanceWindows":[]`)}},
	})
}

func TestTextIsEscapedOnlyInHTML(t *testing.T) {
	const typed = "Q&A <5 s"
	p := newPortal(t, setup{})
	admin := p.token(access.Admin)
	pause := request{path: "/pause-control/activate", token: admin, body: `{"scope":"trading","reason":"` + typed + `"}`}
	keyed := pause
	keyed.headers = headers{"Idempotency-Key": "one"}
	asTyped := want{status: 200, has: texts(typed), lacks: texts(`\u00`, "&amp;")}
	p.run(t, []row{
		{"write", pause, asTyped},
		{"keyed write", keyed, asTyped},
		{"replay", keyed, asTyped},
		{"status", request{path: "/status"}, asTyped},
		{"banner", request{path: "/status/ui-banner"}, asTyped},
		{"operator view", request{path: "/status/operator", token: admin}, asTyped},
		{"problem", request{path: pause.path, token: admin, body: `{"Q&A":1}`}, want{status: 422, has: texts("Q&A")}},
		{"page", request{path: "/"}, want{status: 200, has: texts("Q&amp;A &lt;5 s"), lacks: texts(typed)}},
	})
}

func TestHealthFollowsTheProcess(t *testing.T) {
	p := newPortal(t, setup{unstarted: true})
	unknown := want{status: 503, has: texts("SERVICE_UNAVAILABLE"), headers: headers{"Retry-After": "5", "Cache-Control": "no-store"}}
	p.run(t, []row{
		{"alive with no status", request{path: "/health/live"}, want{status: 200}},
		{"not ready", request{path: "/health/ready"}, unknown},
		{"no status", request{path: "/status"}, unknown},
		{"no socket", request{path: "/ws/status"}, unknown},
	})
	must(t, p.service.Start(t.Context()))
	p.do(request{path: "/health/ready"}).check(t, want{status: 200, has: texts(`"ready"`)})
	p.stop()
	p.run(t, []row{
		{"not ready while stopping", request{path: "/health/ready"}, want{status: 503, has: texts("shutting down")}},
		{"alive while stopping", request{path: "/health/live"}, want{status: 200}},
		{"serving while stopping", request{path: "/status"}, want{status: 200}},
	})
}
