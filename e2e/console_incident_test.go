package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/testenv/browser"
)

// inspect audits a page, and saves it at both widths.
func inspect(b *browser.Browser, name string) {
	for _, width := range []browser.Viewport{browser.Phone, browser.Desktop} {
		saveScreenshot(b, name, width)
	}
	audit(b)
}

// saveScreenshot does nothing unless PORTAL_TEST_SCREENSHOTS names a folder.
func saveScreenshot(b *browser.Browser, name string, width browser.Viewport) {
	if folder := os.Getenv("PORTAL_TEST_SCREENSHOTS"); folder != "" {
		b.SetViewport(width)
		b.Screenshot(filepath.Join(folder, fmt.Sprintf("%s-%d.png", name, width)))
	}
}

func TestAnIncidentIsRunFromTheConsole(t *testing.T) {
	t.Parallel()
	p := startPortal(t, setup{})
	pasted := databaseError(t)
	console := p.openConsole()
	console.SetTimeZone("Asia/Kolkata")
	write := func(message string) {
		console.Fill("#message", message)
		waitForPreview(console)
	}

	console.ClickLink("Open an incident")
	console.Fill("#title", "Orders cannot be saved")
	console.Check("[name=impact][value=major]")
	console.Check("[name=components][value=trading]")
	console.ClickButton("Also pause a scope")
	console.Select(`[name="pause.scope"]`, "trading")
	write("New orders **fail**.\n\n" + pasted.text)
	wantEqual(t, "the bold text", console.Text("#public-text .rich-text strong"), "fail")
	wantText(t, "the first removal", console.Text("#public-text mark"), "REDACTED")
	wantEqual(t, "the state before publishing", p.publicView().State, status.Operational)
	inspect(console, "open")
	console.ClickButton("Publish the incident")
	console.WaitForText("Paused now")
	wantEqual(t, "the state", p.publicView().State, status.Paused)

	console.ClickLink("Overview")
	inspect(console, "overview")
	console.ClickLink("Post an update")
	console.Check("[name=status][value=identified]")
	write("A disk is ful.")
	inspect(console, "update")
	console.ClickButton("Publish the update")

	console.Click("#timeline li:first-child .story-more a")
	write("A disk is full.")
	console.ClickButton("Publish the correction")
	console.WaitForText("The update is corrected.")
	wantEqual(t, "the latest word", p.publicView().Incidents[0].Message, "A disk is full.")

	console.ClickLink("Correct the details")
	console.Check("[name=start][value=at]")
	console.Fill("#startedAt", "2024-03-05T01:30")
	waitForPreview(console)
	inspect(console, "correct")
	console.ClickButton("Publish the correction")
	wantEqual(t, "the start", p.publicView().Incidents[0].StartedAt.Format("2006-01-02 15:04"), "2024-03-04 20:00")

	console.ClickLink("Resolve")
	console.WaitForText("Resolving lifts no pause.")
	inspect(console, "resolve")
	console.ClickButton("Resolve now")
	console.WaitForText("The incident is resolved.")
	inspect(console, "resolved")
	console.ClickButton("Resume Trading")
	wantEqual(t, "the state at the end", p.publicView().State, status.Operational)

	console.ClickLink("Write the postmortem")
	write("## Cause\nLogs filled a disk.\n\n- We now rotate them.")
	console.ClickButton("Publish the postmortem")
	console.ClickLink("Incidents")
	console.WaitForText("with a postmortem")
	inspect(console, "list")
	console.ClickLink("Orders cannot be saved")
	console.ClickLink("See its public page")
	console.WaitForText("We now rotate them.")
	wantNoText(t, "the public page", console.HTML(), pasted.secrets...)
}

func TestATemplatePicksFromManyComponents(t *testing.T) {
	t.Parallel()
	var yaml strings.Builder
	yaml.WriteString("components:\n")
	for i := range 500 {
		fmt.Fprintf(&yaml, "  - {id: shard-%d, label: Shard %d, group: %s}\n", i, i, []string{"East", "West"}[i%2])
	}
	p := startPortal(t, configured(yaml.String()))
	console := p.openConsole()

	console.Visit(p.url("/console/incident-templates"))
	console.ClickLink("New template")
	console.Fill("#name", "Shards")
	console.Fill("#title", "Some shards are slow")
	console.Fill("#message", "We are looking into it.")
	console.Fill("[data-filter]", "west shard-49")
	console.ClickButton("Tick or clear all shown")
	console.WaitForText("6 ticked")
	inspect(console, "template")
	console.ClickButton("Save the template")
	inspect(console, "templates")

	console.ClickLink("Use")
	console.ClickButton("Publish the incident")
	wantEqual(t, "the components", len(p.publicView().Incidents[0].Components), 6)
}

func TestEveryTabIsInReachOfAPhoneWithoutJavaScript(t *testing.T) {
	t.Parallel()
	p := startPortal(t, setup{})
	console := p.openConsole()
	console.SetViewport(browser.Phone)
	console.ClickButton("More")
	console.CheckAccessibility()
	saveScreenshot(console, "menu", browser.Phone)

	console.SetJavaScript(false)
	console.ClickLink("Incidents")
	for label, route := range map[string]string{"Alerts": "/console/alerts", "Tokens": "/console/tokens"} {
		console.ClickButton("More")
		console.ClickLink(label)
		wantEqual(t, "the page behind "+label, console.URL(), p.url(route))
	}
}
