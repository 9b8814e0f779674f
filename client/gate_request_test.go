package client_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strconv"
	"testing"
	"testing/synctest"
	"time"

	"github.com/statusportal/portal/client"
	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/domain/status/gatetest"
)

func TestMiddlewareFollowsTheGateTable(t *testing.T) {
	for i, situation := range gatetest.Situations(time.Now()) {
		t.Run(situation.Name, func(t *testing.T) {
			// The table needs a clock that stands still.
			synctest.Test(t, func(t *testing.T) { runSituation(t, gatetest.Situations(time.Now())[i]) })
		})
	}
}

func runSituation(t *testing.T, situation gatetest.Situation) {
	view, err := situation.View(time.Now())
	if err != nil {
		t.Fatal(err)
	}
	var current gatetest.Case
	var askedRole bool
	routes := gatetest.Catalog().Routes()
	options := []client.Option{
		client.WithExemptPaths(routes.Exempt...),
		client.WithRequestScope(func(*http.Request) string { return current.Request.Scope }),
		client.WithAdmin(func(*http.Request) bool { askedRole = true; return current.Request.Admin }),
	}
	for scope, paths := range routes.Scopes {
		options = append(options, client.WithScopePaths(scope, paths...))
	}
	gate := watchInMemory(t, newMockPortal(view), options...).Middleware(http.HandlerFunc(noContent))

	for _, current = range situation.Cases {
		askedRole = false
		answer := httptest.NewRecorder()
		gate.ServeHTTP(answer, &http.Request{Method: current.Request.Method, RequestURI: current.Request.Path, URL: new(url.URL)})

		name, want := current.Name(), current.Want
		refused := !want.Allowed && !want.Invalid
		wantValue(t, name+": the state", answer.Header().Get(status.StateHeader), string(situation.State))
		wantValue(t, name+": asked for the role", askedRole, refused || want.BypassReason == status.AdminOverride)
		switch {
		case want.Allowed:
			wantValue(t, name, answer.Code, http.StatusNoContent)
		case want.Invalid:
			wantValue(t, name, answer.Code, http.StatusInternalServerError)
		default:
			var refusal status.Refusal
			wantErrorIs(t, json.Unmarshal(answer.Body.Bytes(), &refusal), nil)
			wantValue(t, name, answer.Code, http.StatusServiceUnavailable)
			wantValue(t, name+": the type", answer.Header().Get("Content-Type"), "application/problem+json")
			wantValue(t, name+": Retry-After", answer.Header().Get("Retry-After"), strconv.Itoa(want.RetryAfterSeconds))
			wantValue(t, name+": the scope", refusal.Scope, want.Scope)
		}
	}
}

func TestMiddlewareJudgesThePathAsSent(t *testing.T) {
	t.Parallel()
	watcher := startWatcher(t, overLoopback(t, newMockPortal(viewAt(1, "payments"))), client.WithScopePaths("Payments", "/shop/pay"))
	stripped := func(next http.Handler) http.Handler { return http.StripPrefix("/shop", watcher.Middleware(next)) }
	inProcess := func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			r.RequestURI = ""
			watcher.Middleware(next).ServeHTTP(w, r)
		})
	}

	wantValue(t, "behind StripPrefix", postThrough(stripped, "/shop/pay"), http.StatusServiceUnavailable)
	wantValue(t, "a whole URL", postThrough(stripped, "http://shop.test/shop/pay?x=1"), http.StatusServiceUnavailable)
	wantValue(t, "a path in the query", postThrough(watcher.Middleware, "http://shop.test?/payments"), http.StatusNoContent)
	wantValue(t, "made in this process", postThrough(inProcess, "/payments"), http.StatusServiceUnavailable)
}

func TestInScope(t *testing.T) {
	t.Parallel()
	var log logRecord
	watcher := startWatcher(t, overLoopback(t, newMockPortal(viewAt(1, "payments"))), log.option())

	wantValue(t, "a paused scope", postThrough(watcher.InScope("payments"), "/x"), http.StatusServiceUnavailable)
	wantValue(t, "another scope", postThrough(watcher.InScope("trading"), "/x"), http.StatusNoContent)
	wantValue(t, "an unknown scope", postThrough(watcher.InScope("paymnets"), "/x"), http.StatusInternalServerError)
	wantValue(t, "reports of it", log.count("paymnets"), 1)
	wantErrorIs(t, watcher.CheckScopes("trading", "all"), nil)
	wantErrorIs(t, watcher.CheckScopes("trading", "paymnets"), client.ErrUnknownScope)
}

// A discardedAnswer can be reused, so that only the gate's own cost shows.
type discardedAnswer struct{ header http.Header }

func (a discardedAnswer) Header() http.Header          { return a.header }
func (discardedAnswer) Write(body []byte) (int, error) { return len(body), nil }
func (discardedAnswer) WriteHeader(int)                {}

// allowedWrite returns a function that serves one write which passes under a view, or has no gate if that is nil.
func allowedWrite(tb testing.TB, view *status.PublicView) func() {
	tb.Helper()
	var handler http.Handler = http.HandlerFunc(noContent)
	if view != nil {
		routes := []client.Option{client.WithScopePaths("payments", "/checkout"), client.WithExemptPaths("/auth/login")}
		handler = startWatcher(tb, overLoopback(tb, newMockPortal(view)), routes...).Middleware(handler)
	}
	var answer http.ResponseWriter = discardedAnswer{http.Header{}}
	request := httptest.NewRequest(http.MethodPost, "/api/v1/trading/orders", nil)
	return func() { handler.ServeHTTP(answer, request) }
}

func TestAnAllowedWriteAllocatesNothing(t *testing.T) {
	wantValue(t, "with nothing blocked", gatetest.FewestAllocations(allowedWrite(t, viewAt(1))), 0)
	wantValue(t, "with another scope paused", gatetest.FewestAllocations(allowedWrite(t, viewAt(1, "payments"))), 0)
}

func BenchmarkMiddleware(b *testing.B) {
	for _, row := range []struct {
		name string
		view *status.PublicView
	}{
		{"BareHandler", nil},
		{"NothingBlocked", viewAt(1)},
		{"AnotherScopePaused", viewAt(1, "payments")},
	} {
		b.Run(row.name, func(b *testing.B) {
			serve := allowedWrite(b, row.view)
			b.ReportAllocs()
			for b.Loop() {
				serve()
			}
		})
	}
}
