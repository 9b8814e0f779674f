package e2e

import (
	"bytes"
	"encoding/json"
	"html"
	"net/http"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/testenv"
)

// An alertmanager is the real one, sending to a portal.
type alertmanager struct {
	t       *testing.T
	address string
}

// startAlertmanager runs on the configuration that the console offers, made to hurry.
func startAlertmanager(t *testing.T, p *portal, console *session) alertmanager {
	t.Helper()
	program := testenv.Program(t, "prometheus-alertmanager")
	offered := regexp.MustCompile(`(?s)<pre id="receiver"[^>]*>(.*?)</pre>`).FindStringSubmatch(console.get("/console/alerts").body)
	const hurry = "route:\n  group_wait: 10ms\n  group_interval: 1s\n  repeat_interval: 1s\n"
	p.writeFile("alertmanager.yml", strings.Replace(html.UnescapeString(offered[1]), "route:\n", hurry, 1))
	p.writeFile("status-portal.token", output(t, p.command("token", "create", "--name", "alertmanager", "--role", "SERVICE"))+"\n")

	a := alertmanager{t: t, address: testenv.ReserveAddress(t)}
	testenv.StartProcess(t, exec.Command(program, "--config.file="+p.path("alertmanager.yml"), "--storage.path="+t.TempDir(),
		"--web.listen-address="+a.address, "--cluster.listen-address="))
	testenv.WaitUntil(t, "Alertmanager is ready", func() bool {
		got, err := send(t.Context(), http.MethodGet, "http://"+a.address+"/-/ready", "", nil)
		return err == nil && got.code == http.StatusOK
	})
	return a
}

// post does what Prometheus does.
func (a alertmanager) post(alerts ...fields) {
	a.t.Helper()
	body, err := json.Marshal(alerts)
	must(a.t, err)
	request, err := http.NewRequestWithContext(a.t.Context(), http.MethodPost, "http://"+a.address+"/api/v2/alerts", bytes.NewReader(body))
	must(a.t, err)
	request.Header.Set("Content-Type", "application/json")
	got, err := exchange(http.DefaultClient, request)
	must(a.t, err)
	wantAnswer(a.t, "an alert", got, http.StatusOK)
}

// webhooksSent returns the counter as Alertmanager prints it.
func (a alertmanager) webhooksSent() string {
	a.t.Helper()
	got, err := send(a.t.Context(), http.MethodGet, "http://"+a.address+"/metrics", "", nil)
	must(a.t, err)
	return regexp.MustCompile(`alertmanager_notifications_total\{integration="webhook"\} \d+`).FindString(got.body)
}

func TestAlertmanagerDegradesAComponentUntilItResolves(t *testing.T) {
	t.Parallel()
	p := startPortal(t, setup{})
	console := p.signIn(p.addOperator("ada@example.com", "MAINTAINER"))
	sender := startAlertmanager(t, p, console)

	began := time.Now().Add(-time.Minute)
	alert := func(name, component, severity string) fields {
		return fields{
			"labels":      fields{"alertname": name, "component": component, "severity": severity},
			"annotations": fields{"public_summary": "Requests are " + strings.ToLower(name) + ".", "summary": "Only for operators"},
			"startsAt":    began,
		}
	}
	slow, failing := alert("Slow", "api", "warning"), alert("Failing", "api", "critical")
	sender.post(slow, failing, alert("Stray", "apl", "critical"))
	testenv.WaitUntil(t, "the console has all three", func() bool {
		return strings.Count(console.get("/console/alerts").body, "Dismiss this alert") == 3
	})
	view := p.waitForImpact("api", status.MajorOutage)
	wantEqual(t, "the message", view.Components["api"].Message, "Requests are failing.")
	wantNoText(t, "the page", p.get("/").body, "Only for operators", "Stray")

	for range 2 {
		before := sender.webhooksSent()
		testenv.WaitUntil(t, "Alertmanager has repeated itself", func() bool { return sender.webhooksSent() != before })
	}
	wantEqual(t, "the revision after repeats", p.publicView().Revision, view.Revision)

	failing["endsAt"] = time.Now()
	sender.post(failing)
	wantEqual(t, "the message", p.waitForImpact("api", status.DegradedPerformance).Components["api"].Message, "Requests are slow.")
	slow["endsAt"] = time.Now()
	sender.post(slow)
	wantEqual(t, "the state", p.waitForImpact("api", status.NoImpact).State, status.Operational)
}

func TestAlertIsDismissedInTheConsole(t *testing.T) {
	t.Parallel()
	p := startPortal(t, setup{})
	wantAnswer(t, "a webhook", p.asAdmin(http.MethodPost, "/alerts/alertmanager", fields{"alerts": []fields{
		{"status": "firing", "labels": fields{"alertname": "ErrorRate", "component": "api", "severity": "critical"}},
		{"status": "firing", "labels": fields{"alertname": "DiskFull"}},
	}}), http.StatusOK)
	console := p.openConsole()
	console.ClickLink("Alerts")
	console.Click("#firing summary")
	console.CheckAccessibility()
	console.Click("#firing .danger")
	console.WaitForText("No alert is degrading a component.")
	wantText(t, "what matches nothing", console.Text("#unmatched"), "DiskFull")
	wantEqual(t, "the state", p.publicView().State, status.Operational)
}
