package views_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/testenv/browser"
	"github.com/statusportal/portal/static"
)

// A barsPage is a browser on the page of [eventfulPast].
type barsPage struct {
	*browser.Browser
	t      *testing.T
	past   *past
	served atomic.Pointer[[]byte]
}

func visitBars(t *testing.T) *barsPage {
	t.Helper()
	page := &barsPage{t: t, past: eventfulPast()}
	page.publish()

	routes := http.NewServeMux()
	routes.HandleFunc("/{$}", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Security-Policy", uptimeSite().ContentSecurityPolicy())
		_, _ = w.Write(*page.served.Load())
	})
	routes.HandleFunc("/static/{name}", func(w http.ResponseWriter, r *http.Request) {
		file := static.Files()[r.PathValue("name")]
		w.Header().Set("Content-Type", file.MediaType)
		_, _ = w.Write(file.Content)
	})
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)

	page.Browser = browser.Start(t)
	page.Visit(server.URL)
	return page
}

func (p *barsPage) publish() { p.served.Store(new(p.past.render(p.t, p.past.summary()))) }

// point sends a pointer event to the middle of a day's bar.
func (p *barsPage) point(event, pointer, component string, day int) {
	p.t.Helper()
	p.Eval(fmt.Sprintf(`{
		const bars = document.getElementById("bars-%s"), box = bars.getBoundingClientRect();
		bars.dispatchEvent(new PointerEvent(%q, {bubbles: true, pointerType: %q, clientX: box.left + box.width * %d.5 / 90}));
	}`, component, event, pointer, day), nil)
}

func (p *barsPage) press(key string) {
	p.t.Helper()
	p.Eval(fmt.Sprintf(`document.activeElement.dispatchEvent(new KeyboardEvent("keydown", {bubbles: true, key: %q}))`, key), nil)
}

func (p *barsPage) wantTooltip(parts ...string) {
	p.t.Helper()
	p.want("the tooltip is open", `!document.getElementById("uptime-tip").hidden`)
	got := strings.Join(strings.Fields(p.Text("#uptime-tip")), " ")
	for _, part := range parts {
		if !strings.Contains(got, part) {
			p.t.Errorf("the tooltip says %q, without %q", got, part)
		}
	}
}

func (p *barsPage) wantNoTooltip() {
	p.t.Helper()
	p.want("the tooltip is closed", `document.getElementById("uptime-tip").hidden`)
}

func (p *barsPage) want(what, expression string) {
	p.t.Helper()
	var holds bool
	if p.Eval(expression, &holds); !holds {
		p.t.Errorf("want that %s", what)
	}
}

func TestUptimeTooltipFollowsThePointer(t *testing.T) {
	page := visitBars(t)
	// The days are the page's, wherever the visitor is.
	page.SetTimeZone("Pacific/Honolulu")
	page.Reload()

	page.point("pointermove", "mouse", "database", 77)
	page.wantTooltip("April 3, 2027", "Major outage 47 min", "Q&A <b>replica</b> is down.")
	page.point("pointermove", "mouse", "defi", 64)
	page.wantTooltip("March 21, 2027", "No data")
	page.point("pointermove", "mouse", "defi", 65)
	page.wantTooltip("No downtime", "No data 12 h")
	page.point("pointerout", "mouse", "defi", 65)
	page.wantNoTooltip()

	page.SetViewport(browser.Phone)
	page.point("pointerdown", "touch", "database", 75)
	page.point("pointermove", "touch", "database", 74)
	page.point("pointerout", "touch", "database", 74)
	page.wantTooltip("April 3, 2027")
	page.point("pointermove", "touch", "database", 60)
	page.wantTooltip("March 17, 2027", "No downtime")
	page.Click("h1")
	page.wantNoTooltip()
}

func TestUptimeTooltipFollowsTheKeyboardThroughAnUpdate(t *testing.T) {
	page := visitBars(t)
	page.Eval(`document.getElementById("bars-api").focus()`, nil)
	page.wantTooltip("April 15, 2027", "Partial outage 25 min", "Degraded 1 h 5 min")
	page.press("Home")
	page.press("ArrowLeft")
	page.wantTooltip("January 16, 2027", "Requests are failing.")
	page.press("ArrowRight")
	page.wantTooltip("January 17, 2027", "No downtime")
	page.want("the day is announced", `document.getElementById("announcer").textContent.includes("January 17")`)

	page.past.live("api", 200, episode{88, 30 * time.Second, impaired(status.MajorOutage, "Found afterwards.")})
	page.publish()
	page.Eval(`dispatchEvent(new Event("online"))`, nil)
	page.WaitForText("Found afterwards.")
	page.wantTooltip("January 17, 2027", "Major outage 30 s")
	page.press("PageDown")
	page.wantTooltip("January 24, 2027")

	page.press("Escape")
	page.wantNoTooltip()
	page.press("End")
	page.Eval(`document.activeElement.blur()`, nil)
	page.wantNoTooltip()
}

func TestUptimeFitsEveryScreenAndIsAccessible(t *testing.T) {
	const narrowest browser.Viewport = 320
	page := visitBars(t)
	page.Click("#figure-trading")
	for _, width := range []browser.Viewport{narrowest, browser.Phone, browser.Desktop} {
		page.SetViewport(width)
		for _, day := range []int{0, 89} {
			page.Eval(`scrollTo(0, 0); window.heightBefore = document.body.offsetHeight`, nil)
			page.point("pointermove", "mouse", "api", day)
			page.wantTooltip("outage")
			page.want(fmt.Sprintf("day %d's tooltip is on a screen of %d px", day, width), fmt.Sprintf(`{
				const box = document.getElementById("uptime-tip").getBoundingClientRect();
				box.left >= 0 && box.right <= %d && box.top >= 0 && box.bottom <= innerHeight;
			}`, width))
			page.want("the tooltip moves nothing", `document.body.offsetHeight === heightBefore`)
			page.want("nothing scrolls sideways", fmt.Sprint("document.documentElement.scrollWidth <= ", width))
		}
	}
	for _, scheme := range []browser.ColorScheme{browser.Light, browser.Dark} {
		page.SetColorScheme(scheme)
		page.CheckAccessibility()
	}
}

func TestUptimeListsTroubleWithoutJavaScript(t *testing.T) {
	page := visitBars(t)
	page.SetJavaScript(false)
	page.Reload()
	page.WaitForNoText("Card payments are failing.")
	page.Click("#figure-payments")
	page.WaitForText("Thu 4 Feb Partial outage 8 min Card payments are failing.")
}

func TestEachBarStandsOnItsDay(t *testing.T) {
	p := visitBars(t)
	history := p.past.summary()
	for id, component := range history.Components {
		var drawn []string
		// Every shape ends at the foot of its bar.
		p.Eval(fmt.Sprintf(`Array.from({ length: 90 }, (_, day) => [...document.querySelectorAll("#bars-%s path")]
			.filter((path) => path.isPointInStroke(new DOMPoint(day, 37))).map((path) => path.dataset.is).join())`, id), &drawn)
		names := []string{"unknown", "up", "maintenance", "degraded", "paused", "partial", "major"}
		for place, day := range component.Days {
			if want := names[day.Spent.Worst()]; drawn[place] != want {
				t.Errorf("%s has %q on day %d, want %q", id, drawn[place], place, want)
			}
		}
	}
}
