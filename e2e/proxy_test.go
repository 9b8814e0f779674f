package e2e

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"sync/atomic"
	"testing"

	"github.com/statusportal/portal/internal/testenv"
	"github.com/statusportal/portal/internal/testenv/browser"
)

func TestPortalWorksBehindAPlainProxy(t *testing.T) {
	t.Parallel()
	// A sub-path that is also one of the portal's routes is the hardest to get right.
	const subPath = "/status"
	routes := http.NewServeMux()
	proxy := httptest.NewServer(routes)
	t.Cleanup(proxy.Close)
	base := proxy.URL + subPath
	p := startPortal(t, setup{env: []string{"PORTAL_BASE_URL=" + base}})

	var strippedUpgrades, strays atomic.Int64
	routes.Handle(subPath+"/", &httputil.ReverseProxy{Rewrite: func(request *httputil.ProxyRequest) {
		request.SetURL(&url.URL{Scheme: "http", Host: p.address}) // This rewrites Host too.
		if request.Out.Header.Get("Upgrade") != "" {
			strippedUpgrades.Add(1)
		}
		request.Out.Header.Del("Upgrade")
		request.Out.Header.Del("Connection")
		// Over plain HTTP, browsers send this only to loopback. Elsewhere Origin has to do.
		request.Out.Header.Del("Sec-Fetch-Site")
	}})
	routes.HandleFunc("/", func(w http.ResponseWriter, request *http.Request) {
		strays.Add(1)
		t.Logf("%s is outside the sub-path", request.URL)
		http.NotFound(w, request)
	})
	wantText(t, "the set-up link", p.setupLink(), base+"/console/enrol/")

	visitor := browser.Start(t)
	visitor.Visit(base + "/")
	seen := recordPage(t, visitor)
	testenv.WaitUntil(t, "the page has tried its socket", func() bool { return strippedUpgrades.Load() > 0 })

	console := browser.Start(t)
	p.addOperator("ada@example.com", "ADMIN").signIn(t, console, base+"/console")
	console.ClickLink("Pause a scope")
	console.Select("#scope", "payments")
	console.Fill("#reason", "Cards are declined.")
	waitForPreview(console)
	console.ClickButton("Pause now")
	wantEqual(t, "the address after posting", console.URL(), base+"/console")

	visitor.WaitForText("Cards are declined.")
	wantText(t, "the page that was first loaded", seen(), "Some services are paused")
	wantNoText(t, "the page", visitor.Text("body"), "lost contact")

	console.ClickButton("Resume Payments")
	console.WaitForText("All systems operational")
	console.ClickButton("Sign out")
	wantEqual(t, "the address after signing out", console.URL(), base+"/console/sign-in")
	wantEqual(t, "the requests outside the sub-path", strays.Load(), 0)
}
