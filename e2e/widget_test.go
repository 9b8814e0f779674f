package e2e

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/gorilla/websocket"

	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/testenv"
	"github.com/statusportal/portal/internal/testenv/browser"
)

func TestWidgetFollowsAPause(t *testing.T) {
	t.Parallel()
	p := startPortal(t, setup{})
	shop := openSite(t, p.url(""))
	shop.waitForNoBanner("operational")
	shop.Eval(`window.heard = []; document.addEventListener("portal:status", ({ detail }) => heard.push(detail.state))`, nil)

	p.change("/pause-control/activate", fields{"scope": "payments", "reason": "Cards are declined."})
	shop.waitForBanner("Cards are declined.")
	wantEqual(t, "the banners", shop.Count("portal-banner"), 1)
	wantEqual(t, "what a pause disables", shop.disabled(), "pay sold-out checkout")
	wantEqual(t, "whether a pause can be dismissed", shop.holds(bannerPart("dismiss")+".checkVisibility()"), false)
	audit(shop.Browser)

	p.change("/pause-control/resume", fields{"scope": "payments"})
	shop.waitForNoBanner("operational")
	wantEqual(t, "what stays disabled", shop.disabled(), "sold-out")

	p.change("/status/maintenance", fields{"reason": strings.Repeat("A long upgrade. ", 500)})
	shop.waitForBanner("A long upgrade.")
	wantEqual(t, "what maintenance disables", shop.disabled(), "pay sold-out trade checkout")
	audit(shop.Browser)
	shop.SetViewport(browser.Phone)
	wantEqual(t, "whether a long message is clamped", shop.holds(bannerPart("banner")+".offsetHeight < 250"), true)

	var heard []string
	shop.Eval("heard", &heard)
	wantEqual(t, "the events, without a reload", heard, []string{"paused", "operational", "maintenance"})
}

func TestWidgetStaysDismissedUntilTheMessageChanges(t *testing.T) {
	t.Parallel()
	p := startPortal(t, setup{})
	p.change("/pause-control/activate", fields{"scope": "defi", "reason": "Pools are closed."})
	shop := openSite(t, p.url(""))
	shop.waitForBanner("Pools are closed.")
	audit(shop.Browser)

	shop.Eval(bannerPart("dismiss")+".click()", nil)
	shop.waitForNoBanner("degraded")
	shop.Reload()
	shop.waitForNoBanner("degraded")
	shop.Eval(`document.getElementById("trade").dataset.portalScope = "defi"`, nil)
	wantEqual(t, "what is disabled behind a dismissed banner", shop.disabled(), "sold-out trade")

	for _, reason := range []string{"Pools open soon.", "Pools are closed."} {
		p.change("/pause-control/activate", fields{"scope": "defi", "reason": reason})
		shop.waitForBanner(reason)
	}
	wantEqual(t, "whether there is no cookie", shop.holds(`document.cookie === ""`), true)
}

func TestWidgetSharesControlsWithThePage(t *testing.T) {
	t.Parallel()
	p := startPortal(t, setup{})
	p.change("/pause-control/activate", fields{"scope": "payments", "reason": "A break."})
	shop := openSite(t, p.url(""))
	shop.waitForBanner("A break.")

	for _, step := range []struct{ name, script, disabled string }{
		{"adding a control", `{
			const late = Object.assign(document.createElement("input"), { id: "late" });
			late.dataset.portalScope = " Payments ";
			document.body.append(late);
		}`, "pay sold-out checkout late"},
		{"marking one anew", `trade.dataset.portalScope = "payments"`, "pay sold-out trade checkout late"},
		{"taking a mark off", `checkout.removeAttribute("data-portal-scope")`, "pay sold-out trade late"},
		{"enabling one too early", `pay.disabled = false`, "pay sold-out trade late"},
		{"disabling one as well", `trade.disabled = true`, "pay sold-out trade late"},
		{"replacing the body", `document.querySelector("portal-banner").remove(); void document.body.replaceWith(document.body.cloneNode(true))`, "pay sold-out trade late"},
	} {
		shop.Eval(step.script, nil)
		wantEqual(t, "what is disabled after "+step.name, shop.disabled(), step.disabled)
	}
	shop.waitForBanner("A break.")

	p.change("/pause-control/resume", fields{"scope": "payments"})
	shop.waitForNoBanner("operational")
	wantEqual(t, "what the page itself disabled", shop.disabled(), "sold-out trade")
}

func TestWidgetReleasesEveryKindOfControl(t *testing.T) {
	t.Parallel()
	p := startPortal(t, setup{})
	shop := openSite(t, p.url(""))
	shop.waitForNoBanner("operational")
	shop.Eval(`{
		trade.dataset.portalScope = "trading\t payments";
		const late = Object.assign(document.createElement("late-button"), { id: "late" });
		const group = Object.assign(document.createElement("fieldset"), { id: "group" });
		late.dataset.portalScope = group.dataset.portalScope = "payments";
		group.append(Object.assign(document.createElement("button"), { id: "busy" }));
		document.body.append(late, group);
	}`, nil)
	p.change("/pause-control/activate", fields{"scope": "payments", "reason": "A break."})
	shop.waitForBanner("A break.")
	wantEqual(t, "what is disabled", shop.disabled(), "pay sold-out trade checkout late group busy")

	shop.Eval(`{
		customElements.define("late-button", class extends HTMLElement { disabled = false });
		const was = busy.disabled; busy.disabled = true; busy.disabled = was;
		window.detached = pay;
		pay.remove();
	}`, nil)
	p.change("/pause-control/resume", fields{"scope": "payments"})
	shop.waitForNoBanner("operational")
	shop.Eval(`document.body.append(detached)`, nil)
	wantEqual(t, "what stays disabled", shop.disabled(), "sold-out")

	// A widget that still watched would put its banner back.
	shop.Eval(`document.querySelector("portal-banner").remove()`, nil)
	wantEqual(t, "the banners", shop.Count("portal-banner"), 0)
}

func TestWidgetFollowsAPortalWithALowerRevision(t *testing.T) {
	t.Parallel()
	p := startPortal(t, setup{})
	p.change("/pause-control/activate", fields{"scope": "payments", "reason": "In the new database."})
	direct := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: p.address})
	var replaced atomic.Bool
	shop := openSite(t, frontWidget(t, p, "/", func(w http.ResponseWriter, request *http.Request) {
		if replaced.Load() {
			direct.ServeHTTP(w, request)
			return
		}
		upgrader := websocket.Upgrader{CheckOrigin: func(*http.Request) bool { return true }}
		conn, err := upgrader.Upgrade(w, request, nil)
		if err != nil {
			return
		}
		defer conn.Close()
		for _, revision := range []int64{1 << 52, 1} {
			view := &status.PublicView{Revision: revision, State: status.Maintenance, Summary: "In the old database.", Capabilities: map[string]bool{}}
			// A lost message shows in the banner.
			_ = conn.WriteJSON(status.Update{Payload: status.StateChanged{PublicStatus: view, UIContract: view.Banner()}})
		}
		// A closed socket would start the polling by itself.
		<-t.Context().Done()
	}))
	shop.waitForBanner("In the old database.")

	replaced.Store(true)
	shop.waitForBanner("In the new database.")
}

// frontWidget serves a portal under a sub-path, and hands one of its routes to another handler.
func frontWidget(t *testing.T, p *portal, route string, handle http.HandlerFunc) (portalURL string) {
	t.Helper()
	routes := http.NewServeMux()
	routes.Handle("/widget.js", httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: p.address}))
	routes.Handle(route, handle)
	server := httptest.NewServer(http.StripPrefix("/portal", routes))
	t.Cleanup(server.Close)
	return server.URL + "/portal"
}

func TestWidgetPollsWithoutASocket(t *testing.T) {
	t.Parallel()
	p := startPortal(t, setup{})
	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: p.address})
	shop := openSite(t, frontWidget(t, p, "/status/ui-banner", proxy.ServeHTTP))
	shop.waitForNoBanner("operational")

	p.change("/pause-control/activate", fields{"scope": "payments", "reason": "A break."})
	shop.waitForBanner("A break.")
	wantEqual(t, "what is disabled", shop.disabled(), "pay sold-out checkout")
}

func TestWidgetIgnoresAnOlderRevision(t *testing.T) {
	t.Parallel()
	// The portal strips markup from reasons, so only a stand-in can show that text stays text.
	const summary = "<b>Ours</b> &amp; yours."
	pushes := make(chan status.Update, 3)
	push := func(revision int64, state status.State) {
		view := &status.PublicView{Revision: revision, State: state, Summary: summary, Capabilities: map[string]bool{}}
		pushes <- status.Update{Payload: status.StateChanged{PublicStatus: view, UIContract: view.Banner()}}
	}
	// Each connection gets one message, as from one replica after another.
	shop := openSite(t, frontWidget(t, startPortal(t, setup{}), "/ws/status", func(w http.ResponseWriter, request *http.Request) {
		upgrader := websocket.Upgrader{CheckOrigin: func(*http.Request) bool { return true }}
		conn, err := upgrader.Upgrade(w, request, nil)
		if err != nil {
			return
		}
		defer conn.Close()
		select {
		case update := <-pushes:
			_ = conn.WriteJSON(update) // A lost message shows in the events.
		case <-t.Context().Done():
		}
	}))
	shop.Eval(`window.heard = []; document.addEventListener("portal:status", ({ detail }) => heard.push(detail.state))`, nil)

	push(2, status.Paused)
	push(1, status.Operational)
	push(3, status.Maintenance)
	shop.waitForBanner("Maintenance")
	shop.waitForBanner(summary)
	var heard []string
	shop.Eval("heard", &heard)
	wantEqual(t, "the events", heard, []string{"paused", "maintenance"})
}

// The browser fails a test whose page throws, so these also show that the widget does not.
func TestWidgetWithThePortalUnreachable(t *testing.T) {
	t.Parallel()
	t.Run("from the start", func(t *testing.T) {
		var polls atomic.Int64
		shop := openSite(t, frontWidget(t, startPortal(t, setup{}), "/status/ui-banner", func(http.ResponseWriter, *http.Request) {
			polls.Add(1)
			panic(http.ErrAbortHandler)
		}))
		testenv.WaitUntil(t, "the widget has tried again", func() bool { return polls.Load() > 2 })
		wantEqual(t, "the banners on show", shop.Count("portal-banner:not([hidden])"), 0)
		wantEqual(t, "what is disabled", shop.disabled(), "sold-out")
	})
	t.Run("during a pause", func(t *testing.T) {
		p := startPortal(t, setup{})
		p.change("/pause-control/activate", fields{"scope": "payments", "reason": "A break."})
		shop := openSite(t, p.url(""))
		shop.waitForBanner("A break.")

		p.kill()
		wantEqual(t, "what is disabled", shop.disabled(), "pay sold-out checkout")
		p.start()
		p.change("/pause-control/resume", fields{"scope": "payments"})
		shop.waitForNoBanner("operational")

		p.kill()
		shop.Reload()
		wantEqual(t, "what is disabled without the script", shop.disabled(), "sold-out")
	})
}

func TestConsolePreviewsTheWidget(t *testing.T) {
	t.Parallel()
	p := startPortal(t, setup{})
	console := site{p.openConsole(), t}
	console.ClickLink("Embed")
	wantEqual(t, "the snippet", console.Text("#snippet"), `<script async src="`+p.url("/widget.js")+`"></script>`)
	console.waitForBanner("We have paused Payments.")
	console.WaitFor("button[data-portal-scope]:disabled")
	audit(console.Browser)

	console.ClickLink("Degraded")
	console.waitForBanner("Requests are slower than usual.")
	console.WaitFor("button[data-portal-scope]:enabled")
}
