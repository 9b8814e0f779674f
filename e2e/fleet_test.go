package e2e

import (
	"net/http"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/statusportal/portal/domain/sigobserve"
	"github.com/statusportal/portal/domain/sigreport"
	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/testenv"
)

// strictPayments is a portal.yaml in which five forgeries lead to soft, and five more to blocked.
func strictPayments(further string) string {
	return "escalation:\n  payments: {network: main, minSamples: 5, blockDuration: 1h, " + further + "}\n"
}

func (p *portal) reportForgeries(identity string, n int) (principal string) {
	p.t.Helper()
	principal = sigobserve.Principal([]byte(identity))
	event := fields{"op": "verify", "principal": principal, "outcome": "invalid", "metered": true, "err": "no match"}
	got := p.asAdmin(http.MethodPost, "/signature-events", fields{"source": "payments", "events": slices.Repeat([]fields{event}, n)})
	wantAnswer(p.t, "a report", got, http.StatusAccepted)
	return principal
}

func (p *portal) paymentStandings() []sigreport.Standing {
	p.t.Helper()
	return decode[[]sigreport.Standing](p.t, p.asAdmin(http.MethodGet, "/escalation/principals?source=payments", nil).body)
}

func (p *portal) waitForPaymentLevels(want ...sigobserve.Level) {
	p.t.Helper()
	testenv.WaitUntil(p.t, "the levels are as expected", func() bool {
		return slices.EqualFunc(p.paymentStandings(), want, func(s sigreport.Standing, level sigobserve.Level) bool { return s.Level == level })
	})
}

func TestLevelsAndReleasesOutliveARestart(t *testing.T) {
	t.Parallel()
	onEachDatabase(t, func(t *testing.T, with setup) {
		with.files = map[string]string{"portal.yaml": strictPayments("mode: enforce")}
		p := startPortal(t, with)
		forger := p.reportForgeries("forger", 10)
		before := p.paymentStandings()
		wantEqual(t, "the exit code", p.process().Stop(syscall.SIGTERM), 0)
		wantText(t, "the log", p.log(), "sig-audit op=escalation principal="+forger+" role=unknown outcome=ok level=blocked", "err=[no match]")

		p.start()
		wantEqual(t, "the levels after a restart", p.paymentStandings(), before)
		p.reportForgeries("forger", 1)
		metrics := p.asAdmin(http.MethodGet, "/metrics", nil).body
		wantText(t, "the metrics", metrics,
			`identity_throttled_principals{channel="",level="blocked",namespace="",network="main"} 1`,
			`identity_signature_operations_total{channel="",namespace="",network="main",op="verify",outcome="invalid",role="unknown"} 1`)
		wantNoText(t, "the metrics", metrics, forger)

		wantAnswer(t, "the release", p.asAdmin(http.MethodPost, "/escalation/release", fields{"principal": forger}), http.StatusOK, "payments")
		p.restart()
		wantEqual(t, "the principals after a release and a crash", len(p.paymentStandings()), 0)
	})
}

func TestReplicasShareLevelsAndReleases(t *testing.T) {
	t.Parallel()
	with := configured(strictPayments("mode: enforce, degrade: {component: api, blocked: 1}"))
	with.env = []string{"PORTAL_DATABASE_URL=" + testenv.PostgresDatabase(t), "PORTAL_SECRET_KEY=" + strings.Repeat("shared", 8)}
	first, second := startPortal(t, with), startPortal(t, with)
	second.token = first.adminToken()

	first.reportForgeries("forger", 5)
	second.waitForPaymentLevels(sigobserve.LevelSoft)
	forger := second.reportForgeries("forger", 5)
	first.waitForPaymentLevels(sigobserve.LevelBlocked)
	wantEqual(t, "the second replica's list", second.paymentStandings(), first.paymentStandings())
	first.waitForImpact("api", status.DegradedPerformance)

	wantAnswer(t, "the release", first.asAdmin(http.MethodPost, "/escalation/release", fields{"principal": forger}), http.StatusOK, "payments")
	second.waitForPaymentLevels()
	second.waitForView("all is well", func(view status.PublicView) bool { return view.State == status.Operational })
	wantEqual(t, "the releases that its clients hear of",
		len(decode[sigreport.Verdicts](t, second.asAdmin(http.MethodGet, "/escalation/sources/payments", nil).body).Releases), 1)
}

func TestBlockedPrincipalsDegradeAComponent(t *testing.T) {
	t.Parallel()
	const degrade = "degrade: {component: api, blocked: 2}"
	p := startPortal(t, configured(strictPayments("mode: enforce, "+degrade)))
	reload := func(yaml string) {
		p.afterLogging("the configuration was reloaded", func() {
			p.writeFile("portal.yaml", yaml)
			p.hangUp()
		})
	}
	waitUntilWell := func() {
		p.waitForView("all is well", func(view status.PublicView) bool { return view.State == status.Operational })
	}
	forger := p.reportForgeries("forger", 10)
	p.reportForgeries("accomplice", 10)
	p.waitForImpact("api", status.DegradedPerformance)
	wantNoText(t, "what is public", p.get("/status").body+p.get("/").body, forger[:12], "escalation")

	for _, without := range []string{"mode: monitor, " + degrade, "mode: enforce", "mode: enforce, degrade: {component: api, blocked: 3}"} {
		reload(strictPayments(without))
		waitUntilWell()
		reload(strictPayments("mode: enforce, " + degrade))
		p.waitForImpact("api", status.DegradedPerformance)
	}

	p.kill()
	p.writeFile("portal.yaml", "page: {title: Acme}")
	p.start()
	waitUntilWell()
}

func TestConsoleShowsEscalationLiveAndReleases(t *testing.T) {
	t.Parallel()
	p := startPortal(t, configured(strictPayments("mode: enforce")))
	console := p.openConsole()
	console.ClickLink("Escalation")
	console.WaitForText("No application has reported")
	audit(console)

	recording := recordPage(t, console)
	forger, other := p.reportForgeries("forger", 10), p.reportForgeries("other", 5)
	console.WaitForText("normal → soft")
	console.WaitForText("1 blocked, 1 soft")
	wantText(t, "the page, never reloaded", recording(), forger, other)
	audit(console)

	console.SetJavaScript(false)
	console.Fill("#principal", forger[:6])
	console.ClickButton("Search")
	console.WaitForNoText(other)
	console.Click(".principal button")
	console.WaitForText("released by an operator")
	p.waitForPaymentLevels(sigobserve.LevelSoft)
}

func TestDemoHasSignatureTraffic(t *testing.T) {
	t.Parallel()
	demo := testenv.StartProcess(t, portalCommand(t, t.TempDir(), nil, "demo", "--listen", "127.0.0.1:0"))
	demo.WaitForOutput("msg=serving")
	page, token := demo.WaitForOutput(`Page\s+(\S+)`), demo.WaitForOutput(`API token\s+(\S+)`)
	testenv.WaitUntil(t, "the forger is blocked", func() bool {
		got, err := send(t.Context(), http.MethodGet, page+"escalation/principals?source=payments", token, nil)
		must(t, err)
		wantNoText(t, "the list", got.body, sigobserve.Principal([]byte("shop")), sigobserve.Principal([]byte("wallet")))
		return strings.Contains(got.body, `"blocked"`)
	})
	wantNoText(t, "the demo's output", demo.Output(), "sig-audit")
	wantEqual(t, "the exit code", demo.Stop(syscall.SIGTERM), 0)
}
