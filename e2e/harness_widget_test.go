package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/statusportal/portal/internal/testenv"
	"github.com/statusportal/portal/internal/testenv/browser"
)

// hostPage has the widget's tag twice, once in the head, where it may run before there is a body.
const hostPage = `<!DOCTYPE html><html lang="en"><title>Shop</title>
<meta name="viewport" content="width=device-width, initial-scale=1">
<script src="%[1]s/widget.js"></script>
<main><h1>Shop</h1>
<p><button id="pay" data-portal-scope="payments">Pay</button>
<p><button id="sold-out" data-portal-scope="payments" disabled>Sold out</button>
<p><button id="trade" data-portal-scope="trading">Trade</button>
<p><a id="checkout" href="/" data-portal-scope="payments">Checkout</a>
</main>
<script async src="%[1]s/widget.js"></script>`

// A site is a browser on another origin's page, which embeds the widget.
type site struct {
	*browser.Browser

	t *testing.T
}

// openSite visits hostPage under the strictest policy that the widget's documentation allows.
func openSite(t *testing.T, portalURL string) site {
	t.Helper()
	portal, err := url.Parse(portalURL)
	must(t, err)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Security-Policy", fmt.Sprintf("default-src 'none'; script-src http://%[1]s; "+
			"connect-src http://%[1]s ws://%[1]s; require-trusted-types-for 'script'; trusted-types 'none'", portal.Host))
		fmt.Fprintf(w, hostPage, portalURL)
	}))
	t.Cleanup(server.Close)
	s := site{browser.Start(t), t}
	s.Visit(strings.Replace(server.URL, "127.0.0.1", "localhost", 1))
	return s
}

// bannerPart is an expression for a part of the banner, which selectors cannot reach.
func bannerPart(name string) string {
	return `document.querySelector("portal-banner").shadowRoot.querySelector("[part=` + name + `]")`
}

func (s site) holds(expression string) (holds bool) {
	s.t.Helper()
	s.Eval(expression, &holds)
	return holds
}

// waitForBanner waits until the banner is on show with this text.
func (s site) waitForBanner(text string) {
	s.t.Helper()
	s.WaitFor("portal-banner:not([hidden])")
	testenv.WaitUntil(s.t, "the banner says "+text, func() bool {
		var shown string
		s.Eval(bannerPart("banner")+".innerText", &shown)
		return strings.Contains(shown, text)
	})
}

// waitForNoBanner waits until the widget knows of a state and shows nothing.
func (s site) waitForNoBanner(state string) {
	s.t.Helper()
	s.WaitFor("portal-banner[hidden][data-state=" + state + "]")
}

// disabled returns the ids of the controls that cannot be used.
func (s site) disabled() (ids string) {
	s.t.Helper()
	s.Eval(`[...document.querySelectorAll(":disabled, [inert]")].map(({ id }) => id).join(" ")`, &ids)
	return ids
}
