package browser

import (
	"context"
	_ "embed" // for go:embed
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/chromedp/chromedp"
)

const pollInterval = 25 * time.Millisecond

//go:embed page.js
var pageFunctions string

// await calls a function of page.js until it stops throwing, and returns its
// result. The polling is done from here because a page's own timers stand still
// without JavaScript, and end with each navigation.
func await[T any](b *Browser, what, function string, args ...any) T {
	b.tb.Helper()
	encoded, err := json.Marshal(append([]any{}, args...))
	if err != nil {
		b.tb.Fatalf("%s: %v", what, err)
	}
	call := chromedp.Evaluate[T](fmt.Sprintf("(() => {\n%s\nreturn %s(...%s);\n})()", pageFunctions, function, encoded))

	return run(b, what, func(ctx context.Context, tab *chromedp.Target) (result T, obstacle error) {
		obstacle = errors.New("the page is still loading")
		for ctx.Err() == nil {
			if !b.watcher.loading.Load() {
				result, err := call(ctx, tab)
				if err == nil {
					return result, nil
				}
				if ctx.Err() == nil {
					obstacle = withoutStack(err)
				}
			}
			time.Sleep(pollInterval)
		}
		return result, fmt.Errorf("after %v, %w", b.timeout, obstacle)
	})
}

// withoutStack reduces an exception from page.js to its message.
func withoutStack(err error) error {
	exception, ok := errors.AsType[*chromedp.ExceptionError](err)
	if !ok || exception.Exception == nil {
		return err
	}
	message, _, _ := strings.Cut(exception.Exception.Description, "\n    at ")
	return errors.New(strings.TrimPrefix(message, "Error: "))
}

// settle waits for any navigation that the last input began.
func (b *Browser) settle(what string) {
	b.tb.Helper()
	// The page announces a navigation while it handles the input, so the watcher
	// has heard of one by the time the first call returns.
	await[chromedp.Void](b, what, "loaded")
	await[chromedp.Void](b, what, "loaded")
}
