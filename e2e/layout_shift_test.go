package e2e

import (
	"context"
	"fmt"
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

const firstPaint = `new Promise((resolve) => new PerformanceObserver(() => resolve()).observe({ type: "paint", buffered: true }))`

// visitSlowly opens the page through a proxy that holds the scripts and the logo back until the first paint.
func (p *portal) visitSlowly(b *browser.Browser) {
	portal := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: p.address})
	held, hold := context.WithCancel(p.t.Context())
	painted, release := context.WithCancel(p.t.Context())
	defer release()
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if path := request.URL.Path; path == "/logo" || strings.HasSuffix(path, ".js") {
			hold()
			<-painted.Done()
		}
		portal.ServeHTTP(w, request)
	}))
	p.t.Cleanup(proxy.Close)

	// Visit would wait for all of the page.
	b.Eval(fmt.Sprintf("void setTimeout(() => location.assign(%q))", proxy.URL), nil)
	select {
	case <-held.Done():
	case <-time.After(time.Minute):
		p.t.Fatal("the page asked for no script and no logo")
	}
	b.Eval(firstPaint, nil)
}

func TestThePageShowsWithoutWaitingAndNothingOnItMoves(t *testing.T) {
	t.Parallel()
	with := configured("page: {title: Acme Status, homepage: 'https://acme.example', logo: logo.svg}")
	with.files["logo.svg"] = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 91 30"><rect width="91" height="30"/></svg>`
	p := startPortal(t, with)
	// No more than this, as only what is on the screen counts.
	p.change("/status/maintenance", fields{"reason": "An upgrade.", "scheduledStartAt": fromNow(48 * time.Hour), "estimatedEndAt": fromNow(50 * time.Hour)})
	wantAnswer(t, "the incident", p.asAdmin(http.MethodPost, "/incidents", fields{"title": "Slow answers", "message": "We are looking."}), http.StatusCreated)

	for _, width := range []browser.Viewport{browser.Phone, browser.Desktop} {
		b := browser.Start(t)
		b.SetViewport(width)
		b.SetTimeZone("America/New_York")
		p.visitSlowly(b)
		b.WaitForText("M E") // As in "PM EST" and "AM EDT".
		var shifted []string
		if b.Eval(shiftedElements, &shifted); len(shifted) > 0 {
			t.Errorf("at a width of %v, these moved:\n%s", width, strings.Join(shifted, "\n"))
		}
	}
}
