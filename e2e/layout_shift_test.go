package e2e

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/statusportal/portal/internal/testenv/browser"
)

// shiftedElements gives the page two frames to settle, and names what has moved since it was first painted.
const shiftedElements = `(async () => {
	for (const _ of [1, 2]) await new Promise(requestAnimationFrame);
	const observer = new PerformanceObserver(() => {});
	observer.observe({ type: "layout-shift", buffered: true });
	return observer.takeRecords().flatMap(({ value, sources }) => sources.map(({ node }) => value + " " + (node.outerHTML ?? node.data).slice(0, 90)));
})()`

// behindSlowNetwork returns the portal's address behind a proxy that holds the scripts and the logo back.
func (p *portal) behindSlowNetwork() string {
	portal := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: p.address})
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if path := request.URL.Path; path == "/logo" || strings.HasSuffix(path, ".js") {
			time.Sleep(500 * time.Millisecond)
		}
		w.Header().Set("Cache-Control", "no-store")
		portal.ServeHTTP(w, request)
	}))
	p.t.Cleanup(proxy.Close)
	return proxy.URL
}

func TestNothingOnThePageMovesWhileItLoads(t *testing.T) {
	t.Parallel()
	with := configured("page: {title: Acme Status, homepage: 'https://acme.example', logo: logo.svg}")
	with.files["logo.svg"] = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 91 30"><rect width="91" height="30"/></svg>`
	p := startPortal(t, with)
	p.change("/pause-control/activate", fields{"scope": "trading", "reason": "Orders wait.", "expiresAt": fromNow(time.Hour)})
	p.change("/status/maintenance", fields{"reason": "An upgrade.", "scheduledStartAt": fromNow(48 * time.Hour), "estimatedEndAt": fromNow(50 * time.Hour)})
	wantAnswer(t, "the incident", p.asAdmin(http.MethodPost, "/incidents", fields{"title": "Slow answers", "message": "We are looking."}), http.StatusCreated)

	address := p.behindSlowNetwork()
	for _, width := range []browser.Viewport{browser.Phone, browser.Desktop} {
		b := browser.Start(t)
		b.SetViewport(width)
		b.SetTimeZone("Asia/Kolkata")
		b.Visit(address)
		b.WaitForText("GMT+5:30")
		var shifted []string
		if b.Eval(shiftedElements, &shifted); len(shifted) > 0 {
			t.Errorf("at a width of %v, these moved:\n%s", width, strings.Join(shifted, "\n"))
		}
	}
}
