package browser_test

import (
	"image/png"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/statusportal/portal/internal/testenv/browser"
)

func TestSubmittingAForm(t *testing.T) {
	withAndWithoutJavaScript(t, func(t *testing.T, b *browser.Browser, _ bool) {
		b.ClickLink("Skip to the notes")
		b.Fill("[name=name]", `Zoë "Z"`)
		b.Fill("[name=coupon]", "")
		b.Fill("[name=when]", "2030-01-31T09:00")
		b.Fill("#notes", "one\ntwo")
		b.Select("[name=size]", "Large")
		b.Check("[name=gift]")
		b.Uncheck("[name=news]")
		wantEqual(t, "size", b.Value("[name=size]"), "l")
		b.ClickButton("Send")

		want := url.Values{
			"name": {`Zoë "Z"`}, "coupon": {""}, "when": {"2030-01-31T09:00"},
			"notes": {"one\r\ntwo"}, "size": {"l"}, "gift": {"on"},
		}
		wantEqual(t, "page", filepath.Base(b.URL()), "receipt")
		wantEqual(t, "receipt", b.Text("p"), "order="+want.Encode())
	})
}

func TestReadingAPage(t *testing.T) {
	withAndWithoutJavaScript(t, func(t *testing.T, b *browser.Browser, javaScript bool) {
		if javaScript {
			b.WaitForText("The script ran.")
			b.WaitForNoText("Scripts are off.")
		} else {
			b.WaitForText("Scripts are off. Waiting for a script.")
		}
		b.WaitFor("form")
		wantEqual(t, "attribute", b.Attribute("#status", "data-kind"), "greeting")
		wantEqual(t, "forms", b.Count("form"), 1)
		wantEqual(t, "tables", b.Count("table"), 0)
		wantEqual(t, "hidden markup is in HTML", strings.Contains(b.HTML(), "<button hidden"), true)

		var title string
		b.Eval("Promise.resolve(document.title)", &title)
		wantEqual(t, "title", title, "Order")
	})
}

func TestWaitingForAScript(t *testing.T) {
	b := browser.Start(t)
	b.Visit(startSite(t) + "/order.html")

	b.Fill("#notes", "draft")
	wantEqual(t, "status after typing", b.Text("#status"), "Preview: draft")

	b.Click("#later")
	b.WaitForNoText("Preview")
	wantEqual(t, "status after the click", b.Text("#status"), "Put off.")

	b.Reload()
	wantEqual(t, "status after a reload", b.Text("#status"), "The script ran.")
}

func TestBrowsersShareNoCookies(t *testing.T) {
	site := startSite(t)
	customer, stranger := browser.Start(t), browser.Start(t)
	customer.Visit(site + "/order.html")
	customer.ClickButton("Send")
	customer.WaitForText("order=")

	stranger.Visit(site + "/receipt")
	wantEqual(t, "the stranger's cookies", stranger.Text("p"), "")
}

func TestEmulation(t *testing.T) {
	type visitor struct {
		Width int
		Dark  bool
		Hour  int
	}
	b := browser.Start(t)
	observe := func() (v visitor) {
		b.Eval(`({
			width: innerWidth,
			dark: matchMedia("(prefers-color-scheme: dark)").matches,
			hour: new Date(0).getHours(),
		})`, &v)
		return v
	}
	b.Visit(startSite(t) + "/order.html")
	wantEqual(t, "the default visitor", observe(), visitor{Width: 1280})

	b.SetViewport(browser.Phone)
	b.SetColorScheme(browser.Dark)
	b.SetTimeZone("Asia/Tokyo")
	wantEqual(t, "the emulated visitor", observe(), visitor{Width: 390, Dark: true, Hour: 9})
}

func TestScreenshotCoversTheWholePage(t *testing.T) {
	withAndWithoutJavaScript(t, func(t *testing.T, b *browser.Browser, _ bool) {
		path := filepath.Join(t.TempDir(), "shots", "order.png")
		b.SetViewport(browser.Phone)
		b.Screenshot(path)

		file, err := os.Open(path)
		if err != nil {
			t.Fatal(err)
		}
		defer file.Close()
		size, err := png.DecodeConfig(file)
		if err != nil {
			t.Fatal(err)
		}
		if size.Width != 390 || size.Height < 2000 {
			t.Errorf("the image is %d×%d, want 390 wide and over 2000 high", size.Width, size.Height)
		}
	})
}

func TestFailuresExplainThemselves(t *testing.T) {
	page := startSite(t) + "/order.html"
	for obstacle, use := range map[string]func(*browser.Browser){
		"it is not there":         func(b *browser.Browser) { b.WaitForText("Thank you") },
		"it is still there":       func(b *browser.Browser) { b.WaitForNoText("Order") },
		"no element matches":      func(b *browser.Browser) { b.Fill("#absent", "text") },
		"the element is hidden":   func(b *browser.Browser) { b.Click("[hidden]") },
		"the element is disabled": func(b *browser.Browser) { b.ClickButton("Cancel") },
		`2 of ["Send later"`:      func(b *browser.Browser) { b.ClickButton("Sen") },
	} {
		t.Run(obstacle, func(t *testing.T) {
			wantFailure(t, func(b *browser.Browser) {
				b.Visit(page)
				b.WaitFor("form")
				b.SetTimeout(time.Second)
				use(b)
			}, obstacle, page, "The script ran.")
		})
	}
}

func TestProblemsInThePageFailTheTest(t *testing.T) {
	page := startSite(t) + "/broken.html"
	wantFailure(t, func(b *browser.Browser) { b.Visit(page) }, "planted exception", "planted alert", "script-src 'self'")
}

func TestTakenProblemsDoNotFailTheTest(t *testing.T) {
	b := browser.Start(t)
	b.Visit(startSite(t) + "/broken.html")
	wantEqual(t, "problems", len(b.TakeProblems()), 3)
}

func TestOtherHostNamesDoNotResolve(t *testing.T) {
	// Left to itself, Chromium resolves this name to the test's own site.
	page := strings.Replace(startSite(t), "127.0.0.1", "site.localhost", 1)
	wantFailure(t, func(b *browser.Browser) { b.Visit(page) }, "ERR_NAME_NOT_RESOLVED")
}
