package e2e

import (
	"fmt"
	"testing"
	"time"

	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/testenv/browser"
)

func TestConsolePreviewsWhileTyping(t *testing.T) {
	t.Parallel()
	p := startPortal(t, setup{})
	pasted := databaseError(t)
	console := p.openConsole()
	console.SetTimeZone("Asia/Kolkata")
	console.ClickLink("Pause a scope")
	seen := recordPage(t, console)

	year := time.Now().Year() + 2
	console.Select("#scope", "trading")
	console.Fill("#reason", "Orders cannot be saved.\n"+pasted.text)
	console.Check("[name=end][value=at]")
	console.Fill("#expiresAt", fmt.Sprintf("%d-03-05T01:30", year))
	waitForPreview(console)

	console.WaitForText("Ends at, in Asia/")
	console.WaitForText(fmt.Sprintf("Trading: writes are refused and jobs wait until Mar 5, %d, 1:30 AM GMT+5:30", year))
	wantText(t, "the first removal", console.Text("#public-text mark"), "REDACTED")
	wantNoText(t, "the previews", seen(), pasted.secrets...)
	wantEqual(t, "the state before publishing", p.publicView().State, status.Operational)

	previewed := console.Text("#public-text")
	console.ClickButton("Pause now")
	wantEqual(t, "the pauses", p.publicView().PausedScopes, []status.PauseView{{
		Scope: "trading", Label: "Trading", State: status.Paused,
		PublicReason: previewed, ExpiresAt: new(time.Date(year, time.March, 4, 20, 0, 0, 0, time.UTC)),
	}})
}

func TestConsoleWorksWithoutJavaScript(t *testing.T) {
	t.Parallel()
	p := startPortal(t, setup{})
	console := browser.Start(t)
	console.SetJavaScript(false)
	p.addOperator("ada@example.com", "ADMIN").signIn(t, console, p.url("/console"))
	publish := func(button string, want status.State) {
		t.Helper()
		console.ClickButton("Preview")
		console.ClickButton(button)
		wantEqual(t, "the state after "+button, p.publicView().State, want)
	}

	console.ClickLink("Declare a degradation")
	console.Select("#componentId", "cache")
	console.Fill("#reason", "Pages load slowly.")
	publish("Publish degradation", status.Degraded)

	console.ClickLink("Pause a scope")
	console.Select("#scope", "trading")
	console.Fill("#reason", "Orders cannot be saved.")
	console.Check("[name=end][value=at]")
	console.Fill("#expiresAt", "2020-01-01T09:00")
	console.ClickButton("Preview")
	wantText(t, "the problem", console.Text("#expiresAt-problem"), "The end")
	wantEqual(t, "what is kept after the error",
		[]string{console.Value("#scope"), console.Value("#reason"), console.Value("#expiresAt")},
		[]string{"trading", "Orders cannot be saved.", "2020-01-01T09:00"})
	console.Check(`[name=end][value="1h"]`)
	publish("Pause now", status.Paused)

	console.ClickLink("Start or schedule maintenance")
	console.Fill("#reason", "An upgrade.")
	console.ClickButton("Preview")
	console.Check("[name=confirm]")
	publish("Publish maintenance", status.Maintenance)

	var states []status.State
	for _, button := range []string{"End maintenance", "Resume Trading", "Mark Cache as recovered"} {
		console.ClickButton(button)
		states = append(states, p.publicView().State)
	}
	wantEqual(t, "the state after each button", states, []status.State{status.Paused, status.Degraded, status.Operational})
}

func TestConsoleAsksBeforeLockingEverything(t *testing.T) {
	t.Parallel()
	p := startPortal(t, setup{})
	console := p.openConsole()
	console.ClickLink("Pause a scope")
	console.Select("#scope", "all")
	console.Fill("#reason", "We are looking into a fault.")
	waitForPreview(console)

	console.ClickButton("Pause now")
	console.WaitFor("[name=confirm]:invalid:focus")

	// The server asks too, should a browser not.
	console.Eval(`document.querySelector("form.compose").noValidate = true`, nil)
	console.ClickButton("Pause now")
	console.WaitForText("This locks everything.")
	wantEqual(t, "the state before agreeing", p.publicView().State, status.Operational)

	console.Check("[name=confirm]")
	console.ClickButton("Pause now")
	console.WaitForText("All services are paused")
	wantEqual(t, "readOnly", p.publicView().Capabilities["readOnly"], true)
}
