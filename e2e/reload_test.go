package e2e

import (
	"net/http"
	"os"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/testenv"
)

const (
	wasReloaded = "the configuration was reloaded"
	wasRefused  = "configuration was refused"

	oneComponent  = "components: [{id: storefront}]\n"
	twoComponents = "components: [{id: storefront}, {id: till}]\n"
)

// afterLogging acts, and waits until the portal logs a message once more.
func (p *portal) afterLogging(message string, act func()) {
	p.t.Helper()
	before := strings.Count(p.log(), message)
	act()
	testenv.WaitUntil(p.t, "the portal logs: "+message, func() bool { return strings.Count(p.log(), message) > before })
}

func (p *portal) hangUp() { p.process().Signal(syscall.SIGHUP) }

func hasTill(view *status.PublicView) bool { return view.Components["till"].ID != "" }

// The logo's file is not watched, so only the signal can have brought the new one.
func TestReloadOnSIGHUP(t *testing.T) {
	t.Parallel()
	logo := func(name string) string { return `<svg xmlns="http://www.w3.org/2000/svg" id="` + name + `"/>` }
	p := startPortal(t, setup{files: map[string]string{"portal.yaml": "page: {logo: logo.svg}\n", "logo.svg": logo("old")}})

	p.writeFile("logo.svg", logo("new"))
	p.afterLogging(wasReloaded, p.hangUp)

	source := regexp.MustCompile(`<img[^>]* src="([^"]+)"`).FindStringSubmatch(p.get("/").body)
	if source == nil {
		t.Fatal("the page has no logo")
	}
	wantAnswer(t, "the logo", p.get(source[1]), http.StatusOK, logo("new"))
}

func TestReloadOnAChangeKeepsSocketsOpen(t *testing.T) {
	t.Parallel()
	api := startBackend(t)
	api.broken.Store(true)
	p := startPortal(t, configured(oneComponent))
	pushes := p.openSocket()

	p.writeFile("portal.yaml", twoComponents+"dependencies: [{id: backend, component: till, failAfter: 1, target: '"+api.url+"'}]\n")
	wantEqual(t, "the new component", pushes.waitFor(status.Degraded).PublicStatus.Components["till"].State, status.Degraded)

	p.writeFile("portal.yaml", oneComponent)
	wantEqual(t, "the till is listed", hasTill(pushes.waitFor(status.Operational).PublicStatus), false)
	testenv.WaitUntil(t, "only the portal's database is watched", func() bool { return len(p.diagnostics()) == 1 })
}

// Kubernetes updates a mounted file by swapping a link to its folder.
func TestReloadOnASwappedSymlink(t *testing.T) {
	t.Parallel()
	p := startPortal(t, setup{})
	mount := func(version, content string) {
		must(t, os.Mkdir(p.path(version), 0o700))
		p.writeFile(version+"/portal.yaml", content)
		must(t, os.Symlink(version, p.path("next")))
		must(t, os.Rename(p.path("next"), p.path("current")))
	}
	mount("first", oneComponent)
	must(t, os.Symlink("current/portal.yaml", p.path("portal.yaml")))
	p.restart()
	pushes := p.openSocket()
	wantEqual(t, "the components at first", len(pushes.next().PublicStatus.Components), 1)

	mount("second", twoComponents)
	pushes.waitForView(hasTill)
	wantText(t, "the page", p.get("/").body, "Till")
}

func TestBadReloadKeepsTheRunningConfiguration(t *testing.T) {
	t.Parallel()
	p := startPortal(t, configured(twoComponents))
	console := p.signIn(p.addOperator("grace@example.com", "MAINTAINER"))
	before := p.operatorView() // Its token is made now, as the command line too refuses a bad file.

	for cause, spoil := range map[string]func(){
		"componnets":   func() { p.writeFile("portal.yaml", "componnets: []\n") },
		"no such file": func() { must(t, os.Remove(p.path("portal.yaml"))) },
	} {
		p.afterLogging(wasRefused, spoil)
		wantEqual(t, "the components", p.publicView().Components, before.Components)
		wantText(t, "the overview", console.get("/console").body, wasRefused, "portal.yaml", cause)
		wantText(t, "the metrics", p.metrics(), "portal_config_valid 0")
		wantNoText(t, "the public's answers", p.publicAnswers(), wasRefused, cause)

		p.afterLogging(wasReloaded, func() { p.writeFile("portal.yaml", twoComponents) })
		wantNoText(t, "the overview once fixed", console.get("/console").body, wasRefused)
		wantText(t, "the metrics once fixed", p.metrics(), "portal_config_valid 1")
	}
	wantEqual(t, "the revision", p.publicView().Revision, before.Revision)
}

func TestUnchangedReloadChangesNothing(t *testing.T) {
	t.Parallel()
	api := startBackend(t)
	api.broken.Store(true)
	p := startPortal(t, api.behindAPI())
	p.waitForEntry(status.DependencyHealthChange)
	pushes := p.openSocket()
	pushes.next()

	p.afterLogging(wasReloaded, p.hangUp)
	p.afterLogging(wasReloaded, func() { p.writeFile("portal.yaml", p.files["portal.yaml"]+"# A comment.\n") })

	p.change("/pause-control/activate", fields{"scope": "trading", "reason": "A break."})
	wantEqual(t, "the next push", pushes.next().CurrentState, status.Paused)
	wantEqual(t, "the history", p.triggers(), []status.Trigger{status.SystemInit, status.DependencyHealthChange, status.PauseActivated})
}

func TestNewTitleReachesAnOpenTab(t *testing.T) {
	t.Parallel()
	p := startPortal(t, configured("page: {title: Acme Status}\n"))
	visitor := p.openPage()
	visitor.WaitForText("Acme Status")

	p.writeFile("portal.yaml", "page: {title: Apex Status}\n")
	testenv.WaitUntil(t, "the tab has the new title", func() bool {
		var title string
		visitor.Eval("document.title", &title)
		return strings.HasSuffix(title, "Apex Status")
	})
	visitor.WaitForText("Apex Status")
}
