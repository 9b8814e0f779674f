package e2e

import (
	"testing"

	"github.com/statusportal/portal/internal/testenv/browser"
)

// openPage returns a new browser on the public page.
func (p *portal) openPage() *browser.Browser {
	p.t.Helper()
	b := browser.Start(p.t)
	b.Visit(p.url("/"))
	return b
}

// openConsole returns a new browser on the overview, signed in as a new ADMIN.
func (p *portal) openConsole() *browser.Browser {
	p.t.Helper()
	b := browser.Start(p.t)
	p.addOperator("ada@example.com", "ADMIN").signIn(p.t, b, p.url("/console"))
	return b
}

// waitForPreview waits until a form's live preview has caught up with what was typed.
func waitForPreview(b *browser.Browser) { b.WaitFor(`#preview[aria-busy="false"]`) }

// recordPage starts to record every version of the page's markup. The function
// that it returns gives them all, and ends the test if the page was reloaded.
func recordPage(t *testing.T, b *browser.Browser) (recording func() string) {
	t.Helper()
	b.Eval(`{
		const record = () => window.recording = (window.recording ?? "") + document.documentElement.outerHTML;
		new MutationObserver(record).observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
		void record();
	}`, nil)
	return func() (markup string) {
		t.Helper()
		if b.Eval(`window.recording ?? ""`, &markup); markup == "" {
			t.Fatal("the page was reloaded")
		}
		return markup
	}
}
