package browser

import (
	"fmt"

	"github.com/chromedp/chromedp"
)

const (
	buttons = "button, input[type=submit], input[type=button], [role=button], summary"
	links   = "a[href]"
)

type point struct{ X, Y float64 }

// Click clicks the first visible element that matches the CSS selector, with
// the mouse, and waits for any page that the click loads.
func (b *Browser) Click(selector string) {
	b.tb.Helper()
	b.click("click "+selector, "locate", selector)
}

// ClickButton is [Browser.Click] for the one visible button or <summary> whose
// text is label or, if there is none, contains it.
func (b *Browser) ClickButton(label string) {
	b.tb.Helper()
	b.click(fmt.Sprintf("click the button %q", label), "locateByLabel", buttons, label)
}

// ClickLink is [Browser.ClickButton] for a link.
func (b *Browser) ClickLink(label string) {
	b.tb.Helper()
	b.click(fmt.Sprintf("click the link %q", label), "locateByLabel", links, label)
}

func (b *Browser) click(what, locator string, args ...any) {
	b.tb.Helper()
	at := await[point](b, what, locator, args...)
	run(b, what, chromedp.MouseClickXY(at.X, at.Y))
	b.settle(what)
}
