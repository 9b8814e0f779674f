package client

import (
	"encoding/json"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/statusportal/portal/domain/status"
)

// Middleware is the request gate. It names the state in a header of every
// answer, and refuses a write that a lock blocks with 503, Retry-After and a
// problem document. An explicit scope that the portal lacks gets 500.
//
// It judges the path that the client sent, also behind [http.StripPrefix].
func (w *Watcher) Middleware(next http.Handler) http.Handler {
	return &requestGate{watcher: w, next: next, scopeOf: w.settings.scopeOf}
}

// InScope returns a [Watcher.Middleware] for routes that belong to a scope
// whatever their paths. That scope takes the place of [WithRequestScope].
// [Watcher.CheckScopes] finds a misspelt one before a request does.
func (w *Watcher) InScope(scope string) func(http.Handler) http.Handler {
	return func(next http.Handler) http.Handler {
		return &requestGate{watcher: w, next: next, scopeOf: func(*http.Request) string { return scope }}
	}
}

type requestGate struct {
	watcher *Watcher
	next    http.Handler
	// scopeOf is nil if no request has an explicit scope.
	scopeOf func(*http.Request) string
}

func (g *requestGate) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	current := g.watcher.current.Load()
	w.Header()[status.StateHeader] = current.stateHeader

	request := status.Request{Method: r.Method, Path: pathAsSent(r)}
	if g.scopeOf != nil {
		request.Scope = current.explicit(g.scopeOf(r))
	}
	allowed, err := current.gate.Allows(request)
	if isAdmin := g.watcher.settings.isAdmin; !allowed && err == nil && isAdmin != nil {
		request.Admin = isAdmin(r)
		allowed, err = current.gate.Allows(request)
	}

	switch {
	case err != nil:
		g.watcher.settings.logger.ErrorContext(r.Context(), "cannot judge a request", "error", unknownScope(request.Scope, err))
		answerUnknownScope(w)
	case allowed:
		g.next.ServeHTTP(w, r)
	default:
		refusal := current.gate.Refusal(request, time.Now())
		w.Header().Set("Retry-After", strconv.Itoa(refusal.RetryAfterSeconds))
		answerProblem(w, refusal.Status, refusal)
	}
}

func pathAsSent(r *http.Request) string {
	if strings.HasPrefix(r.RequestURI, "/") {
		return r.RequestURI
	}
	// The target was a whole URL, or the request was made in this process.
	if _, rest, ok := strings.Cut(r.RequestURI, "://"); ok {
		if i := strings.IndexAny(rest, "/?"); i >= 0 && rest[i] == '/' && r.URL.Host != "" {
			return rest[i:]
		}
	}
	return r.URL.EscapedPath()
}

func answerUnknownScope(w http.ResponseWriter) {
	answerProblem(w, http.StatusInternalServerError, map[string]any{
		"type":      "about:blank",
		"title":     "Internal Server Error",
		"status":    http.StatusInternalServerError,
		"errorCode": "INTERNAL_ERROR",
		"detail":    "This request belongs to a scope that the status portal does not have.",
	})
}

func answerProblem(w http.ResponseWriter, code int, problem any) {
	w.Header().Set("Content-Type", "application/problem+json")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(code)
	_ = json.NewEncoder(w).Encode(problem) // It fails only if the caller has left.
}
