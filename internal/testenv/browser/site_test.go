package browser_test

import (
	"fmt"
	"html"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/statusportal/portal/internal/testenv/browser"
	"github.com/statusportal/portal/internal/testenv/testenvtest"
)

// startSite serves testdata under a strict policy, and returns its URL.
func startSite(t *testing.T) string {
	t.Helper()
	mux := http.NewServeMux()
	mux.Handle("GET /", http.FileServer(http.Dir("testdata")))
	mux.HandleFunc("POST /order", func(w http.ResponseWriter, r *http.Request) {
		if err := r.ParseForm(); err != nil {
			t.Error(err)
		}
		// Slow, so that a click which does not wait finds the old page.
		time.Sleep(300 * time.Millisecond)
		http.SetCookie(w, &http.Cookie{Name: "order", Value: r.PostForm.Encode()})
		http.Redirect(w, r, "/receipt", http.StatusSeeOther)
	})
	mux.HandleFunc("GET /receipt", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		fmt.Fprintf(w, "<p>%s</p>", html.EscapeString(r.Header.Get("Cookie")))
	})

	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'")
		mux.ServeHTTP(w, r)
	}))
	t.Cleanup(site.Close)
	return site.URL
}

// wantFailure checks that using a browser fails its test with each of the texts.
func wantFailure(t *testing.T, use func(*browser.Browser), texts ...string) {
	t.Helper()
	outcome := testenvtest.Run(t, func(tb testing.TB) {
		tb.Helper()
		use(browser.Start(tb))
	})
	if outcome.Skipped {
		t.Skip(outcome.Output)
	}
	for _, text := range texts {
		if !strings.Contains(outcome.Output, text) {
			t.Errorf("the failure lacks %q:\n%s", text, outcome.Output)
		}
	}
}

func wantEqual[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s = %#v, want %#v", what, got, want)
	}
}

// withAndWithoutJavaScript runs test on the order page, once each way.
func withAndWithoutJavaScript(t *testing.T, test func(t *testing.T, b *browser.Browser, javaScript bool)) {
	t.Helper()
	for name, javaScript := range map[string]bool{"with JavaScript": true, "without JavaScript": false} {
		t.Run(name, func(t *testing.T) {
			site := startSite(t)
			b := browser.Start(t)
			b.SetJavaScript(javaScript)
			b.Visit(site + "/order.html")
			test(t, b, javaScript)
		})
	}
}
