package e2e

import (
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/statusportal/portal/internal/testenv"
)

const frontCatalog = `
trustedProxies: [127.0.0.1]
email: {url: "${SMTP_URL}", from: status@example.com}
`

func onEachProxy(t *testing.T, test func(t *testing.T, program string)) {
	t.Helper()
	for _, program := range []string{"nginx", "caddy"} {
		t.Run(program, func(t *testing.T) {
			t.Parallel()
			test(t, program)
		})
	}
}

// wantPrefix fails for any address in a text that leads to the portal, or its host, outside the base URL.
func (f *front) wantPrefix(where, text string, links ...string) {
	f.t.Helper()
	text = strings.ReplaceAll(text, "\r\n ", "") // A calendar folds its lines.
	absolute := regexp.MustCompile(`(https?|wss?|webcal)://(127\.0\.0\.1|localhost)[:\d]*/[^\s"'<>&\\]*`).FindAllString(text, -1)
	for _, link := range append(links, absolute...) {
		local := strings.Replace(link, "webcal:", "https:", 1) + "/"
		if !strings.HasPrefix(local, f.base+"/") && !strings.HasPrefix(local, frontPath+"/") {
			f.t.Errorf("%s points to %s", where, link)
		}
	}
}

func TestBehindAProxyEveryLinkKeepsTheSubPathAndNothingPrivateIsShared(t *testing.T) {
	t.Parallel()
	onEachProxy(t, func(t *testing.T, program string) {
		const reader = "reader@example.com"
		inbox := testenv.StartSMTP(t, testenv.SMTPOptions{})
		f := startFront(t, program, configured(frontCatalog, "SMTP_URL="+inbox.URL()))
		operator, stranger := f.visitor(), f.visitor()
		operator.header.Set("X-Forwarded-For", "198.51.100.9, 203.0.113.7")
		cookie, err := http.ParseSetCookie(operator.signIn(f.addOperator("ada@example.com", "ADMIN")).header.Get("Set-Cookie"))
		must(t, err)
		wantEqual(t, "the cookie's path and flag", fmt.Sprint(cookie.Path, " ", cookie.Secure), frontPath+"/console true")

		wantAnswer(t, "subscribing", stranger.post("/subscribe", url.Values{"email": {reader}}), http.StatusOK)
		confirm := "/subscribe/confirm/" + inbox.Await(reader, 1).Token("/subscribe/confirm/")
		f.wantPrefix("the confirmation", "", linksIn(stranger.get(confirm))...)
		f.wantPrefix("the answer to confirming", "", linksIn(stranger.post(confirm, nil))...)
		opened := f.asAdmin(http.MethodPost, "/incidents", fields{"title": "Slow", "message": "We are looking.", "components": []string{"api"}})
		wantAnswer(t, "the incident", opened, http.StatusCreated)
		f.change("/pause-control/activate", fields{"scope": "trading", "reason": "Halted"})
		f.change("/status/maintenance", fields{"reason": "New disks", "scheduledStartAt": fromNow(time.Hour), "estimatedEndAt": fromNow(2 * time.Hour)})
		f.change("/status/maintenance/series", fields{"reason": "Patches", "frequency": "daily", "timeZone": "UTC", "startTime": "03:00", "duration": "1h"})
		update := inbox.Await(reader, 2)
		for _, mail := range inbox.Mails() {
			wantText(t, "a mail", mail.Text, f.base)
			f.wantPrefix("the mail "+mail.Subject, fmt.Sprintln(mail.Text, mail.HTML, mail.Header.Get("List-Unsubscribe")))
		}

		operator.header.Set("Authorization", "Bearer "+f.adminToken())
		mailed := []string{"/subscription/" + update.Token("/subscription/"), "/unsubscribe/" + update.Token("/unsubscribe/")}
		answers := operator.crawl(append(plainRoutes(), mailed...)...)
		for route, got := range answers {
			if got.code == http.StatusNotFound || got.code >= http.StatusInternalServerError {
				t.Errorf("%s is answered with %d", route, got.code)
			}
			// These two tell how to reach a portal in general.
			if !strings.HasPrefix(route, "/static/") && route != "/openapi.json" {
				f.wantPrefix(route, got.body, linksIn(got)...)
			}
			again := stranger.get(route)
			wantNoText(t, route+" as a stranger gets it", again.body, "ada@example.com", "portal_revision ")
			isPrivate := again.code != got.code || strings.HasPrefix(route, "/console") || strings.Contains(got.body, reader)
			if isPrivate && (got.header.Get("Cache-Control") != "no-store" || again.header.Get("X-Cache") == "HIT") {
				t.Errorf("%s may be cached: %v", route, got.header)
			}
		}
		wantText(t, "the crawl", answers["/console/incidents/"+decode[struct{ ID string }](t, opened.body).ID].body, "We are looking.")
		// Caddy takes the header from nobody, and nginx adds to it.
		wantEqual(t, "that the client's address came through", strings.Contains(answers["/console/audit"].body, "203.0.113.7"), program == "nginx")
		wantNoText(t, "the log", f.log(), "trustedProxies")
		wantText(t, "the way from the bare sub-path", stranger.get("").header.Get("Location"), frontPath+"/")
	})
}

func TestBehindAProxyAnOpenPageFollowsTheConsole(t *testing.T) {
	t.Parallel()
	onEachProxy(t, func(t *testing.T, program string) {
		f := startFront(t, program, setup{})
		page, console := f.browser(), f.browser()
		page.Visit(f.base + "/")
		seen := recordPage(t, page)
		testenv.WaitUntil(t, "the page has a socket", func() bool { return strings.Contains(f.metrics(), "portal_sockets 1") })

		f.addOperator("ada@example.com", "ADMIN").signIn(t, console, f.base+"/console")
		console.ClickLink("Pause a scope")
		console.Select("#scope", "payments")
		console.Fill("#reason", "Cards are declined.")
		waitForPreview(console)
		console.ClickButton("Pause now")
		wantEqual(t, "the address after posting", console.URL(), f.base+"/console")
		page.WaitForText("Cards are declined.")

		// A new title keeps the revision, and comes while the cache has the page of that revision.
		f.writeFile("portal.yaml", "page: {title: Acme Status}")
		f.hangUp()
		page.SetTimeout(15 * time.Second) // Less than the shortest wait for a poll.
		page.WaitForText("Acme Status")
		wantText(t, "the page that was first loaded", seen(), "Cards are declined.")
	})
}

func TestACacheHidesNeitherAChangeNorA503(t *testing.T) {
	t.Parallel()
	f := startFront(t, "nginx", setup{})
	v := f.visitor()
	f.adminToken()
	routes := map[string]int{"/": 200, "/status/ui-banner": 200, "/feed.atom": 200, "/history": 200, "/api/v2/summary.json": 200, "/status": 503}
	for route := range routes {
		testenv.WaitUntil(t, "the cache has "+route, func() bool { return v.get(route).header.Get("X-Cache") == "HIT" })
	}

	f.change("/status/maintenance", fields{"reason": "New disks"})
	time.Sleep(5 * time.Second)
	for route, code := range routes {
		wantAnswer(t, route+" five seconds after the change", v.get(route), code, "New disks")
	}

	f.process().Stop(syscall.SIGKILL)
	time.Sleep(5 * time.Second)
	wantAnswer(t, "the page without the portal", v.get("/"), http.StatusOK, "New disks")
	wantAnswer(t, "the status without the portal", v.get("/status"), http.StatusBadGateway)
}

func TestPageSpreadsItsRequests(t *testing.T) {
	t.Parallel()
	p := startPortal(t, setup{})
	page := p.openPage()
	testenv.WaitUntil(t, "the page has a socket", func() bool { return strings.Contains(p.metrics(), "portal_sockets 1") })
	// The luckless page, which draws the longest wait each time.
	page.Eval(`{
		const wait = setTimeout;
		window.waits = [];
		Math.random = () => 1;
		window.setTimeout = (then, delay, ...rest) => (waits.push(then.name + " " + delay), wait(then, delay, ...rest));
		void 0;
	}`, nil)
	wantWait := func(wait string) {
		t.Helper()
		testenv.WaitUntil(t, "the page waits: "+wait, func() (found bool) {
			page.Eval(fmt.Sprintf("waits.includes(%q)", wait), &found)
			return found
		})
	}

	p.change("/pause-control/activate", fields{"scope": "trading", "reason": "Halted"})
	page.WaitForText("Halted")
	wantWait("refresh 200")
	page.Eval(`void Object.defineProperty(document, "hidden", {value: true})`, nil)
	p.change("/pause-control/resume", fields{"scope": "trading"})
	wantWait("refresh 3000")
	p.process().Signal(syscall.SIGTERM)
	wantWait("connect 6500")
}
