package main

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
)

func TestHealthFollowsReadiness(t *testing.T) {
	var ready atomic.Bool
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if request.URL.Path != "/health/ready" || !ready.Load() {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
	}))
	defer server.Close()
	sh := newShell(t)
	sh.vars["PORTAL_LISTEN"] = strings.Replace(server.Listener.Addr().String(), "127.0.0.1", "0.0.0.0", 1)

	fails := func(cause string) {
		t.Helper()
		if got := sh.run(t.Context(), nil, "health"); got.status != 1 || !strings.Contains(got.stderr, cause) {
			t.Errorf("got %+v, want exit status 1 and %q", got, cause)
		}
	}
	fails("is not ready")
	ready.Store(true)
	sh.succeeds("", "health")
	server.Close()
	fails("no portal answers")
}
