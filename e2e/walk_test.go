package e2e

import (
	"encoding/json"
	"net/http"
	"os/exec"
	"testing"

	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/testenv"
	"github.com/statusportal/portal/internal/testenv/browser"
)

// From the README's set-up link and first pause to an outage, and back through the API.
func TestPublicStatusWalk(t *testing.T) {
	t.Parallel()
	onEachDatabase(t, walk)
}

func walk(t *testing.T, database setup) {
	const apology = "Orders cannot be saved."
	pasted := databaseError(t)
	wantNoSecret := func(where, text string) {
		t.Helper()
		wantNoText(t, where, text, pasted.secrets...)
	}

	p := startPortal(t, database)
	pushes := p.openSocket()
	visitor := p.openPage()
	visitor.WaitForText("All systems operational")
	seenByVisitor := recordPage(t, visitor)

	ada, console := newOperator("ada@example.com"), browser.Start(t)
	console.Visit(p.setupLink())
	ada.enrol(t, console)
	console.ClickLink("Continue to the console")

	console.ClickLink("Declare a degradation")
	console.Select("#componentId", "cache")
	console.Fill("#reason", "Pages load slowly.")
	waitForPreview(console)
	console.ClickButton("Publish degradation")
	visitor.WaitForText("Some systems are degraded")
	wantText(t, "the cache's row", visitor.Text("#component-cache"), "Degraded")

	console.ClickLink("Pause a scope")
	console.Select("#scope", "trading")
	console.Fill("#reason", apology+"\n"+pasted.text)
	waitForPreview(console)
	previewed := console.Text("#public-text")
	console.ClickButton("Pause now")
	visitor.WaitForText("Some services are paused")
	visitor.WaitForText(previewed)
	wantText(t, "trading's row", visitor.Text("#component-trading"), "Paused")

	console.ClickLink("Start or schedule maintenance")
	console.Fill("#reason", "We are replacing the database.")
	waitForPreview(console)
	console.Check("[name=confirm]")
	console.ClickButton("Publish maintenance")
	visitor.WaitForText("Under maintenance")
	pushes.waitFor(status.Maintenance)

	p.kill()
	stored := p.stored()
	wantText(t, "the database", stored, apology)
	wantNoSecret("the database", stored)
	p.start()

	wantEqual(t, "the code of /status after the restart", p.get("/status").code, http.StatusServiceUnavailable)
	for _, route := range []string{"/", "/status", "/health/status", "/status/ui-banner"} {
		wantNoSecret(route, p.get(route).body)
	}
	// The session has outlived the process.
	for _, route := range []string{"/console", "/console/history", "/console/audit", "/console/pause?scope=trading"} {
		console.Visit(p.url(route))
		console.WaitForText("Sign out")
		wantNoSecret(route, console.HTML())
	}

	login := curl(t, p.url("/api/v1/auth/login"), "", fields{"email": ada.email, "password": ada.password, "code": ada.code(t)})
	jwt := decode[struct{ AccessToken string }](t, login).AccessToken
	for _, step := range []struct {
		route    string
		body     fields
		state    status.State
		headline string
	}{
		{"/status/maintenance/clear", fields{}, status.Paused, "Some services are paused"},
		{"/pause-control/resume", fields{"scope": "trading"}, status.Degraded, "Some systems are degraded"},
		{"/status/degradation/clear", fields{"componentId": "cache"}, status.Operational, "All systems operational"},
	} {
		answered := curl(t, p.url("/api/v1"+step.route), jwt, step.body)
		wantEqual(t, "the state after "+step.route, decode[status.OperatorView](t, answered).State, step.state)
		wantNoSecret("the answer to "+step.route, answered)
		visitor.WaitForText(step.headline)
	}

	wantEqual(t, "the history", p.triggers(), []status.Trigger{
		status.SystemInit, status.DegradationDeclared, status.PauseActivated, status.MaintenanceEnabled,
		status.MaintenanceCleared, status.PauseResumed, status.DegradationCleared,
	})
	for where, text := range map[string]string{"the visitor's page": seenByVisitor(), "the socket": pushes.heard.String()} {
		wantText(t, where, text, apology)
		wantNoText(t, where, text, ada.email)
		wantNoSecret(where, text)
	}
	wantNoSecret("the log", p.log())
	wantNoText(t, "the log", p.log(), ada.password, ada.totpSecret, jwt)
}

// curl makes a post that must succeed, and returns the answer's body.
func curl(t *testing.T, url, token string, body fields) string {
	t.Helper()
	encoded, err := json.Marshal(body)
	must(t, err)
	cmd := exec.Command(testenv.Program(t, "curl"), "--disable", "--noproxy", "*", "-sS", "--fail-with-body",
		"-H", "Content-Type: application/json", "-d", string(encoded), url)
	if token != "" {
		cmd.Args = append(cmd.Args, "-H", "Authorization: Bearer "+token)
	}
	return output(t, cmd)
}
