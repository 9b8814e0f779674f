package browser_test

import (
	"testing"

	"github.com/statusportal/portal/internal/testenv/browser"
)

func TestCheckAccessibilityLeavesASoundPageAsItWas(t *testing.T) {
	withAndWithoutJavaScript(t, func(t *testing.T, b *browser.Browser, javaScript bool) {
		before := b.Text("body")
		b.CheckAccessibility()
		wantEqual(t, "text", b.Text("body"), before)

		b.Reload()
		wantEqual(t, "scripts run", b.Text("#status") == "The script ran.", javaScript)
	})
}

func TestCheckAccessibilityNamesRuleAndElement(t *testing.T) {
	page := startSite(t) + "/faulty.html"
	for _, javaScript := range []bool{true, false} {
		wantFailure(t, func(b *browser.Browser) {
			b.SetJavaScript(javaScript)
			b.Visit(page)
			b.CheckAccessibility()
		}, "label at #unlabelled", "color-contrast at #faint")
	}
}

func TestCheckAccessibilityLeavesThePolicyInForce(t *testing.T) {
	b := browser.Start(t)
	b.Visit(startSite(t) + "/order.html")
	b.CheckAccessibility()

	b.Eval(`document.body.append(Object.assign(document.createElement("script"), { text: "document.title = 'Injected'" }))`, nil)
	wantEqual(t, "title", b.Text("title"), "Order")
	wantEqual(t, "violations", len(b.TakeProblems()), 1)
}
