package handlers_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/status"
)

const grafanaWebhook = `{"version": "1", "orgId": 1, "state": "alerting", "status": "firing", "title": "Only for operators", "alerts": [{
	"status": "firing", "fingerprint": "57c6d9296de2ad39", "values": {"B": 44.2},
	"startsAt": "2027-01-02T09:51:03.157076+02:00", "endsAt": "0001-01-01T00:00:00Z",
	"labels": {"alertname": "Cache<b>Cold</b>", "component": "Cache", "severity": "error", "instance": "10.4.0.7:6379"},
	"annotations": {"public_summary": "Pages load slowly & token=abcdef123456", "description": "Only for operators"}
}]}`

func TestAlertWebhook(t *testing.T) {
	p := newPortal(t, setup{})
	token := p.token(access.Service)
	webhook := func(body string) request { return request{path: "/alerts/alertmanager", token: token, body: body} }
	grafana := request{method: http.MethodPut, path: "/api/v1/alerts/alertmanager", token: token, body: grafanaWebhook}
	private := texts("abcdef123456", "10.4.0.7", "Only for operators")

	p.run(t, []row{
		{"Grafana's", grafana, want{status: 200, has: texts(`"firing":1`), headers: inState(status.Degraded)}},
		{"the status", request{path: "/status"}, want{
			status: 200, has: texts("partial_outage", "Pages load slowly & token="), lacks: append(private, "Cold"),
		}},
		{
			"odd alerts beside good ones", webhook(`{"status": "firing", "alerts": [7, null, {}, {"status": "firing"},
			{"status": "pending", "labels": {"component": "oracle"}},
			{"status": "firing", "startsAt": "soon", "endsAt": 5, "annotations": [], "labels": {"shard": 3, "component": "api"}},
			{"status": "firing", "labels": {"alertname": "Stray", "component": "apl"}},
			{"status": "resolved", "fingerprint": "57c6d9296de2ad39", "startsAt": "2027-01-02T07:51:03.157076Z"}]}`),
			want{status: 200, has: texts(`{"firing":1,"resolved":1,"unmatched":1,"unreadable":5}`)},
		},
		{"a late repeat", grafana, want{status: 200, has: texts(`"firing":0`)}},
		{"no alerts", webhook(`{"alerts": []}`), want{status: 200}},
		{"another kind of body", webhook(`{"text": "hello"}`), want{status: 400, has: texts("a list called alerts")}},
		{"a body cut short", webhook(grafanaWebhook[:200]), want{status: 400}},
		{"too many alerts", webhook(`{"alerts": [` + strings.Repeat(`{"status":"firing","fingerprint":"a"},`, 10_001) + `7]}`), want{status: 422}},
		{"too large a body", webhook(strings.Repeat(" ", 1<<20) + grafanaWebhook), want{status: 413}},
	})
	if components := p.view().Components; components["api"].State != status.Degraded || components["cache"].State != status.Operational {
		t.Errorf("api is %s and cache is %s", components["api"].State, components["cache"].State)
	}

	must(t, p.store.Close())
	p.do(grafana).check(t, want{status: 503})
}

func TestAlertsInTheConsole(t *testing.T) {
	p := newPortal(t, setup{base: "https://example.test/ops"})
	token, jar := p.token(access.Service), p.signedIn(access.Admin)
	for _, body := range texts(grafanaWebhook, `{"alerts": [{"status": "firing", "labels": {"alertname": "Stray", "team": "a&b"}}]}`) {
		p.do(request{path: "/ops/alerts/alertmanager", token: token, body: body}).check(t, want{status: 200})
	}
	page := request{path: "/ops/console/alerts", jar: jar}
	dismiss := request{path: "/ops/console/alerts/dismiss", jar: jar, form: url.Values{"id": {p.service.Situation().Facts.Alerts[0].ID}}}
	p.run(t, []row{
		{"the page", page, want{
			status: 200,
			has:    texts("CacheCold", "Partial outage", "Stray", "team=a&amp;b", "no component label", "https://example.test/ops/api/v1/alerts/alertmanager"),
			lacks:  texts("abcdef123456", "10.4.0.7"),
		}},
		{"dismissing", dismiss, want{status: 303, headers: inState(status.Operational)}},
		{"the page after", page, want{status: 200, has: texts("is dismissed", "Stray"), lacks: texts("CacheCold")}},
		{"dismissing again", dismiss, want{status: 404, has: texts("no longer firing")}},
		{"the audit trail", request{path: "/ops/console/audit", jar: jar}, want{status: 200, has: texts("Dismissed the alert CacheCold")}},
	})
}
