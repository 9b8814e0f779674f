// Package browser drives real Chromium from end-to-end tests.
//
// A [Browser]'s methods return no errors. They wait for the page to be ready
// for what was asked, and otherwise end the test with the page's address and
// text. A page that throws an exception, breaks its Content-Security-Policy or
// opens an alert fails the test too.
package browser

import (
	"context"
	"os/exec"
	"slices"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"github.com/statusportal/portal/internal/testenv"
)

// defaultTimeout is generous because only a failing test waits it out.
const defaultTimeout = 30 * time.Second

// A Browser is one tab in a Chromium with a profile, and so cookies, of its own.
// Its methods must be called from the goroutine of the test that started it.
type Browser struct {
	tb         testing.TB
	tab        context.Context
	watcher    *watcher
	timeout    time.Duration
	javaScript bool
}

// Start opens a browser that is closed when the test ends. It begins at
// [Desktop] size, in the [Light] scheme and UTC, and reaches only 127.0.0.1 and
// localhost. Without Chromium the test ends as in [testenv.Missing].
func Start(tb testing.TB) *Browser {
	tb.Helper()
	// The test's context ends before its cleanups, which still need the browser.
	allocator, release := chromedp.NewExecAllocator(context.WithoutCancel(tb.Context()), launchOptions(tb)...)
	tb.Cleanup(release)
	tab, closeTab := chromedp.NewContext(allocator, chromedp.WithErrorf(tb.Logf))
	tb.Cleanup(closeTab)

	if err := chromedp.Do(tab); err != nil {
		tb.Fatalf("start Chromium: %v", err)
	}
	watcher, err := watch(tab)
	if err != nil {
		tb.Fatalf("watch the page: %v", err)
	}
	b := &Browser{tb: tb, tab: tab, watcher: watcher, timeout: defaultTimeout, javaScript: true}
	tb.Cleanup(b.reportProblems)

	// A page that believes it is in the background fires no focus events.
	send(b, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true})
	b.SetViewport(Desktop)
	b.SetColorScheme(Light)
	b.SetTimeZone("UTC")
	return b
}

// SetTimeout changes how long each call waits for the page, from 30 seconds.
func (b *Browser) SetTimeout(timeout time.Duration) {
	b.timeout = timeout
}

// launchOptions leaves --no-sandbox to chromedp, which passes it only for root.
func launchOptions(tb testing.TB) []chromedp.ExecAllocatorOption {
	tb.Helper()
	return slices.Concat(chromedp.DefaultExecAllocatorOptions[:], []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(findChromium(tb)),
		chromedp.DisableGPU,
		chromedp.Flag("lang", "en-US"),
		chromedp.Flag("disable-background-networking", true),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("no-proxy-server", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"),
	})
}

func findChromium(tb testing.TB) string {
	tb.Helper()
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	testenv.Missing(tb, "Chromium")
	return ""
}

// run performs an action within the timeout, or ends the test.
func run[T any](b *Browser, what string, action chromedp.Action[T]) T {
	b.tb.Helper()
	ctx, cancel := context.WithTimeout(b.tab, b.timeout)
	defer cancel()
	result, err := chromedp.Run(ctx, action)
	if err != nil {
		b.tb.Fatalf("%s: %v\n%s", what, err, b.describePage())
	}
	return result
}

// send is run for a single DevTools command.
func send[P, R any](b *Browser, command cdp.Command[P, R], params P) R {
	b.tb.Helper()
	return run(b, command.Method, func(ctx context.Context, tab *chromedp.Target) (R, error) {
		return cdp.Call(ctx, tab, command, params)
	})
}
