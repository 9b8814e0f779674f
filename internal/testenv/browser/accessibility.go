package browser

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"github.com/statusportal/portal/internal/testenv"
)

// runAxe turns preloading off because it fetches style sheets again, which a
// strict policy would report against the page.
const runAxe = `;
axe.run(document, { preload: false, resultTypes: ["violations"] }).then(({ violations }) =>
  violations.flatMap(({ id, help, nodes }) =>
    nodes.map((node) => ({ rule: id, help, element: node.target.join(" "), html: node.html, fix: node.failureSummary }))))`

type violation struct{ Rule, Help, Element, HTML, Fix string }

// CheckAccessibility runs axe-core on the page, and reports each violation as an
// error of the test. Without axe-core, which "npm ci" installs, the test ends as
// in [testenv.Missing].
func (b *Browser) CheckAccessibility() {
	b.tb.Helper()
	const what = "check accessibility"
	axe := readAxe(b.tb)

	// Colours in mid-transition have a contrast that nobody chose.
	await[chromedp.Void](b, what, "finishAnimations")
	if !b.javaScript {
		// axe needs timers. Scripts that the page skipped while loading stay skipped.
		b.SetJavaScript(true)
		defer b.SetJavaScript(false)
	}

	// An isolated world shares the page's document, but neither its globals nor
	// its Content-Security-Policy, which stays in force for the page.
	world := send(b, page.CreateIsolatedWorld, page.CreateIsolatedWorldParams{FrameID: b.watcher.mainFrame})
	inWorld := func(params *runtime.EvaluateParams) { params.ContextID = world.ExecutionContextID }

	for _, v := range run(b, what, chromedp.Evaluate[[]violation](axe+runAxe, inWorld, chromedp.EvalAwaitPromise)) {
		b.tb.Errorf("%s breaks the rule %s at %s: %s\n%s\n%s", b.URL(), v.Rule, v.Element, v.Help, v.HTML, v.Fix)
	}
}

func readAxe(tb testing.TB) string {
	tb.Helper()
	source, err := os.ReadFile(filepath.Join(moduleRoot(tb), "node_modules", "axe-core", "axe.min.js"))
	if errors.Is(err, fs.ErrNotExist) {
		testenv.Missing(tb, "axe-core (npm ci)")
	}
	if err != nil {
		tb.Fatal(err)
	}
	return string(source)
}

// moduleRoot returns the nearest directory, from the test's own upward, that
// holds a go.mod.
func moduleRoot(tb testing.TB) string {
	tb.Helper()
	dir, err := os.Getwd()
	if err != nil {
		tb.Fatal(err)
	}
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
	}
	tb.Fatal("the working directory is outside the module")
	return ""
}
