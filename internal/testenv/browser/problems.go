package browser

import (
	"context"
	"fmt"
	"time"

	"github.com/chromedp/chromedp"
)

// lastLookTimeout bounds a look at a page that may be the reason for a failure.
const lastLookTimeout = 5 * time.Second

// TakeProblems returns the uncaught exceptions, Content-Security-Policy
// violations and alerts so far. Those that are taken no longer fail the test.
func (b *Browser) TakeProblems() []string {
	// Events arrive in order with replies, so a round trip collects any under
	// way. A page that cannot reply has nothing more to tell.
	_, _ = b.lastLook("''")
	return b.watcher.takeProblems()
}

func (b *Browser) reportProblems() {
	for _, problem := range b.TakeProblems() {
		b.tb.Errorf("in the browser: %s", problem)
	}
}

// describePage says what a visitor would see, for a failure message.
func (b *Browser) describePage() string {
	description, err := b.lastLook("`the page at ${location.href} reads:\n${document.body?.innerText}`")
	if err != nil {
		return fmt.Sprintf("the page cannot be read: %v", err)
	}
	return description
}

func (b *Browser) lastLook(expression string) (string, error) {
	ctx, cancel := context.WithTimeout(b.tab, lastLookTimeout)
	defer cancel()
	return chromedp.Run(ctx, chromedp.Evaluate[string](expression))
}
