package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"regexp"
	"testing"
	"time"

	"github.com/statusportal/portal/internal/testenv"
	"github.com/statusportal/portal/internal/testenv/browser"
)

const richUpdate = "## Cause\n\nA **bad release** of `checkout` reached 10.0.3.7. See [the notes](https://docs.example/notes).\n\n" +
	"- Cards are declined\n  - in Europe\n- Refunds wait\n\n| Region | Errors |\n|---|--:|\n| eu-west-1 | 41% |\n| us-east-1 | 2% |\n\n" +
	"> Please do not pay twice.\n\n```\nupstream <checkout> timed out after 30s while reading the response header from upstream\n```"

// told names what a write to an incident made.
type told struct{ ID, UpdateID string }

func (p *portal) tell(route string, body fields) told {
	p.t.Helper()
	got := p.asAdmin(http.MethodPost, route, body)
	if got.code >= http.StatusMultipleChoices {
		p.t.Fatalf("POST %s: %d %s", route, got.code, got.body)
	}
	return decode[told](p.t, got.body)
}

func TestVisitorsFollowAnIncidentUnderASubPath(t *testing.T) {
	t.Parallel()
	routes := http.NewServeMux()
	proxy := httptest.NewServer(routes)
	t.Cleanup(proxy.Close)
	base := proxy.URL + "/ops/status"
	p := startPortal(t, setup{env: []string{"PORTAL_BASE_URL=" + base}})
	routes.Handle("/ops/status/", httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: p.address}))

	lastYear := fromNow(-366 * 24 * time.Hour)
	p.tell("/incidents", fields{"title": "Slow search", "message": "Over.", "startedAt": lastYear, "resolvedAt": lastYear.Add(95 * time.Minute)})
	visitor := browser.Start(t)
	visitor.Visit(base + "/")
	opened := p.tell("/incidents", fields{"title": "Payments fail", "message": "Cards are declined.", "impact": "major", "components": []string{"payments"}})
	page := "/incidents/" + opened.ID
	p.tell(page+"/updates", fields{"status": "identified", "message": richUpdate})
	visitor.WaitForText("A bad release of checkout reached [internal-host].")
	wantEqual(t, "the notices", visitor.Text("#notices"), "")
	audit(visitor)

	visitor.ClickLink("Payments fail")
	wantEqual(t, "the address", visitor.URL(), base+page)
	seen := recordPage(t, visitor)
	p.tell(page+"/updates/"+opened.UpdateID+"/correct", fields{"message": "Some cards are declined."})
	visitor.WaitForText("Some cards are declined.")
	p.tell(page+"/updates", fields{"status": "resolved", "message": "Payments work again."})
	visitor.WaitForText("Resolved after")
	wantEqual(t, "the announcement", visitor.Text("#announcer"), "Status updated. Resolved. Payments work again.")
	p.tell(page+"/postmortem", fields{"message": richUpdate})
	visitor.WaitFor("#postmortem table")
	wantText(t, "the page that was first loaded", seen(), "Corrected")
	audit(visitor)

	visitor.SetJavaScript(false)
	visitor.ClickLink("History")
	visitor.WaitForText("Payments fail")
	visitor.Click(`nav[aria-label="Months"] [rel="prev"]`)
	visitor.WaitForText("Resolved after 1 h 35 min")
	visitor.SetJavaScript(true)
	visitor.Reload()
	audit(visitor)
}

func TestFeedEntriesKeepTheirIDsAcrossARestartAtAnotherAddress(t *testing.T) {
	t.Parallel()
	p := startPortal(t, setup{})
	opened := p.tell("/incidents", fields{"title": "Errors", "message": "It began."})
	p.tell("/incidents/"+opened.ID+"/updates", fields{"status": "resolved", "message": "It ended."})
	ids := func() []string {
		return regexp.MustCompile(`urn:uuid:[0-9a-f-]{36}`).FindAllString(p.get("/feed.atom").body, -1)
	}
	before := ids()
	wantEqual(t, "the number of entries", len(before), 2)

	p.tell("/incidents/"+opened.ID+"/updates/"+opened.UpdateID+"/correct", fields{"message": "It began early."})
	p.env = append(p.env, "PORTAL_BASE_URL=https://elsewhere.example/status")
	p.restart()
	wantAnswer(t, "the feed", p.get("/feed.atom"), http.StatusOK, "It began early.", "https://elsewhere.example/status/incidents/")
	wantEqual(t, "the ids", ids(), before)
}

func TestTheConsoleShowsTheBadges(t *testing.T) {
	t.Parallel()
	p := startPortal(t, setup{})
	console := p.openConsole()
	console.Visit(p.url("/console/embed"))
	var width int
	console.Eval(`{ const badge = document.querySelector("#badges img"); badge.scrollIntoView(); badge.decode().then(() => badge.naturalWidth) }`, &width)
	if width < 100 {
		t.Errorf("the badge is %d pixels wide", width)
	}
	audit(console)
}

func TestIncidentPagesOutliveTheDatabase(t *testing.T) {
	t.Parallel()
	server := testenv.StartPostgres(t)
	p := startPortal(t, setup{postgres: server.Database(t)})
	start := time.Date(2021, time.March, 1, 0, 0, 0, 0, time.UTC)
	var pages []string
	// The first two are too old to stay in memory.
	for i := range 52 {
		at := start.Add(time.Duration(i) * time.Hour)
		made := p.tell("/incidents", fields{"title": fmt.Sprint("Trouble ", i), "message": "Over.", "startedAt": at, "resolvedAt": at})
		pages = append(pages, "/incidents/"+made.ID)
	}
	wantAnswer(t, "an old incident", p.get(pages[0]), http.StatusOK, "Trouble 0")

	server.Stop()
	p.waitForStale(true)
	for _, route := range []string{pages[0], pages[51], "/history", "/feed.atom", "/badge.svg"} {
		wantAnswer(t, route, p.get(route), http.StatusOK)
	}
	for _, route := range []string{pages[1], "/incidents/nothing", "/history?month=2021-03"} {
		wantAnswer(t, route, p.get(route), http.StatusServiceUnavailable, noDatabase)
	}
}
