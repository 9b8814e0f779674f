package e2e

import (
	"testing"
	"time"

	"github.com/statusportal/portal/internal/testenv/browser"
)

// audit runs axe-core in both themes, one at each width, as it is slow.
func audit(b *browser.Browser) {
	b.SetColorScheme(browser.Dark)
	b.SetViewport(browser.Phone)
	b.CheckAccessibility()
	b.SetColorScheme(browser.Light)
	b.SetViewport(browser.Desktop)
	b.CheckAccessibility()
}

func TestPageIsAccessible(t *testing.T) {
	t.Parallel()
	p := startPortal(t, setup{})
	visitor := p.openPage()
	audit(visitor)

	p.change("/status/degradation", fields{"componentId": "cache", "reason": "Pages load slowly.", "estimatedRecoveryAt": fromNow(time.Hour)})
	visitor.WaitForText("Some systems are degraded")
	audit(visitor)

	p.change("/status/degradation", fields{"componentId": "api", "reason": "Requests fail.", "impact": "major_outage"})
	p.change("/status/maintenance", fields{"reason": "An upgrade.", "scheduledStartAt": fromNow(48 * time.Hour)})
	p.change("/pause-control/activate", fields{"scope": "trading", "reason": "Orders cannot be saved."})
	visitor.WaitForText("Some services are paused")
	audit(visitor)

	p.change("/status/maintenance", fields{"reason": "A repair.", "estimatedEndAt": fromNow(time.Hour)})
	visitor.WaitForText("Under maintenance")
	audit(visitor)
}

func TestConsoleIsAccessible(t *testing.T) {
	t.Parallel()
	p := startPortal(t, setup{})
	p.change("/status/degradation", fields{"componentId": "cache", "reason": "Pages load slowly."})
	p.change("/pause-control/activate", fields{"scope": "trading", "reason": "A break.", "expiresAt": fromNow(9 * time.Minute)})
	p.change("/status/maintenance", fields{"reason": "An upgrade.", "scheduledStartAt": fromNow(48 * time.Hour)})
	console := p.openConsole()

	console.ClickButton("Runbook")
	console.Click("#summary-scope-trading")
	audit(console)

	console.ClickLink("Start or schedule maintenance")
	console.Fill("#reason", databaseError(t).text)
	waitForPreview(console)
	console.WaitFor("#public-text mark")
	audit(console)

	console.Visit(p.url("/console/pause?scope=trading"))
	console.Fill("#expiresAt", "2020-01-01T09:00")
	waitForPreview(console)
	console.ClickButton("Preview")
	console.WaitFor("#expiresAt-problem")
	audit(console)

	for _, route := range []string{"/console/degradation", "/console/history"} {
		console.Visit(p.url(route))
		console.WaitForText("Sign out")
		audit(console)
	}
}

func TestAccountPagesAreAccessible(t *testing.T) {
	t.Parallel()
	p := startPortal(t, setup{})
	ada, console := newOperator("ada@example.com"), browser.Start(t)
	auditAt := func(text string) {
		t.Helper()
		console.WaitForText(text)
		audit(console)
	}

	console.Visit(p.url("/console"))
	fillCredentials(console, ada.email, ada.password, "000000")
	console.ClickButton("Sign in")
	console.WaitFor("[role=alert]")
	audit(console)

	console.Visit(p.setupLink())
	auditAt("Set up your account")
	ada.enrol(t, console)
	auditAt("Save your recovery codes")
	console.Visit(p.setupLink())
	auditAt("This link no longer works")
	console.Visit(p.url("/console/nowhere"))
	auditAt("Status page")

	console.Visit(p.url("/console/operators"))
	console.Fill("#email", "grace@example.com")
	console.ClickButton("Create the invitation")
	auditAt("The invitation is ready")
	console.ClickLink("Done")
	console.Click("#operators summary")
	auditAt("Save the role")

	console.ClickLink("Tokens")
	console.Fill("#name", "deploys")
	console.ClickButton("Create the token")
	auditAt("The token is ready")
	console.ClickLink("Done")
	console.Click("#tokens summary")
	auditAt("Revoke this token")

	console.ClickLink("Account")
	auditAt("Change your password")
	console.Fill("#renewPassword", ada.password)
	console.Fill("#renewCode", ada.code(t))
	console.ClickButton("Renew the codes")
	auditAt("Save your new recovery codes")

	console.ClickLink("Audit")
	auditAt("Audit trail")
}
