package browser

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

// A watcher follows a tab's events, to know when it is loading and what has
// gone wrong in it.
type watcher struct {
	tab       context.Context
	mainFrame cdp.FrameID
	loading   atomic.Bool

	mu       sync.Mutex
	problems []string
}

func watch(tab context.Context) (*watcher, error) {
	// A tab's main frame has the tab's own id.
	w := &watcher{tab: tab, mainFrame: cdp.FrameID(chromedp.FromContext(tab).Target.TargetID)}
	return w, chromedp.Listen(tab, w.observe)
}

func (w *watcher) observe(event any) {
	switch event := event.(type) {
	case *page.EventFrameRequestedNavigation:
		if event.Disposition == page.ClientNavigationDispositionCurrentTab {
			w.setLoading(event.FrameID, true)
		}
	case *page.EventFrameStartedLoading:
		w.setLoading(event.FrameID, true)
	case *page.EventFrameStoppedLoading:
		w.setLoading(event.FrameID, false)
	case *runtime.EventExceptionThrown:
		w.record(describeException(event.ExceptionDetails))
	case *log.EventEntryAdded:
		if text := event.Entry.Text; strings.Contains(strings.ReplaceAll(text, "-", " "), "Content Security Policy") {
			w.record(text)
		}
	case *page.EventJavascriptDialogOpening:
		if event.Type == page.DialogTypeAlert {
			w.record(fmt.Sprintf("alert(%q)", event.Message))
		}
		go w.acceptDialog() // A listener must not send commands itself.
	}
}

func (w *watcher) setLoading(frame cdp.FrameID, loading bool) {
	if frame == w.mainFrame {
		w.loading.Store(loading)
	}
}

// acceptDialog answers OK, since an open dialog blocks the whole page.
func (w *watcher) acceptDialog() {
	_, err := chromedp.Call(w.tab, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: true})
	if err != nil {
		w.record("a dialog could not be closed: " + err.Error())
	}
}

func (w *watcher) record(problem string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.problems = append(w.problems, problem)
}

func (w *watcher) takeProblems() []string {
	w.mu.Lock()
	defer w.mu.Unlock()
	problems := w.problems
	w.problems = nil
	return problems
}

func describeException(details *runtime.ExceptionDetails) string {
	thrown := details.Exception
	switch {
	case thrown == nil:
		return details.Text
	case thrown.Description == "":
		return details.Text + " " + string(thrown.Value)
	default:
		return details.Text + " " + thrown.Description
	}
}
