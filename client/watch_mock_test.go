package client_test

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"github.com/statusportal/portal/client"
	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/testenv"
)

// viewAt returns the status at a revision, with these scopes paused until lifted.
func viewAt(revision int64, paused ...string) *status.PublicView {
	facts := status.Facts{Revision: revision}
	for _, scope := range paused {
		facts.Pauses = append(facts.Pauses, status.Pause{Scope: scope})
	}
	return status.Resolve(status.BuiltinCatalog(), facts, time.Now())
}

func staleCopy(view *status.PublicView) *status.PublicView {
	stale := *view
	stale.Stale = true
	return &stale
}

// A mockPortal serves /status and /ws/status, and fails on request.
type mockPortal struct {
	// down answers everything with a problem, and noSockets only the upgrades.
	down, noSockets atomic.Bool
	polls, sockets  atomic.Int64

	mu   sync.Mutex
	view *status.PublicView
	// conns are the sockets that get pushes and pongs.
	conns map[*websocket.Conn]bool
}

func newMockPortal(view *status.PublicView) *mockPortal {
	return &mockPortal{view: view, conns: map[*websocket.Conn]bool{}}
}

func (p *mockPortal) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch {
	case p.down.Load():
		w.WriteHeader(http.StatusServiceUnavailable)
		_ = json.NewEncoder(w).Encode(status.Refusal{Status: http.StatusServiceUnavailable, State: status.Operational})
	case r.URL.Path == "/status":
		p.polls.Add(1)
		p.mu.Lock()
		view := p.view
		p.mu.Unlock()
		w.WriteHeader(view.HTTPStatusCode)
		_ = json.NewEncoder(w).Encode(view)
	case r.URL.Path == "/ws/status" && !p.noSockets.Load():
		p.serveSocket(w, r)
	default:
		http.NotFound(w, r)
	}
}

func (p *mockPortal) serveSocket(w http.ResponseWriter, r *http.Request) {
	conn, err := new(websocket.Upgrader).Upgrade(w, r, nil)
	if err != nil {
		return
	}
	defer conn.Close()
	p.sockets.Add(1)
	conn.SetPingHandler(func(string) error {
		p.mu.Lock()
		defer p.mu.Unlock()
		if !p.conns[conn] {
			return nil
		}
		return conn.WriteMessage(websocket.PongMessage, nil)
	})
	p.mu.Lock()
	p.conns[conn] = true
	_ = conn.WriteJSON(p.view.Update(p.view.State))
	p.mu.Unlock()
	for err == nil {
		_, _, err = conn.NextReader()
	}
}

// publish serves a view from now on, and pushes it.
func (p *mockPortal) publish(view *status.PublicView) {
	p.mu.Lock()
	p.view = view
	p.mu.Unlock()
	// A watcher must not rely on the previous state that it is told.
	p.push(view.Update(status.Maintenance))
}

func (p *mockPortal) push(message any) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for conn := range p.conns {
		_ = conn.WriteJSON(message)
	}
}

// silence leaves the open sockets open and mute, as a lost route does.
func (p *mockPortal) silence() {
	p.mu.Lock()
	defer p.mu.Unlock()
	clear(p.conns)
}

// overLoopback returns the URL of a real server.
func overLoopback(tb testing.TB, handler http.Handler) string {
	tb.Helper()
	server := httptest.NewServer(handler)
	tb.Cleanup(server.Close)
	return server.URL
}

// watchInMemory reaches the portal over pipes, which work on the fake clock of a synctest bubble.
func watchInMemory(t *testing.T, portal http.Handler, options ...client.Option) *client.Watcher {
	t.Helper()
	pipes := &pipeListener{conns: make(chan net.Conn), closed: make(chan struct{})}
	server := &http.Server{Handler: portal}
	go func() { _ = server.Serve(pipes) }()
	t.Cleanup(func() { _ = server.Close() })
	httpClient := &http.Client{Transport: &http.Transport{DialContext: pipes.dial}}
	return startWatcher(t, "http://portal.test", append(options, client.WithHTTPClient(httpClient))...)
}

// startWatcher returns a watcher that has stopped by the end of the test.
func startWatcher(tb testing.TB, url string, options ...client.Option) *client.Watcher {
	tb.Helper()
	defaults := []client.Option{withoutLog(), client.WithStartTimeout(testenv.Patience)}
	watcher, err := client.Watch(tb.Context(), url, append(defaults, options...)...)
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { <-watcher.Done() })
	return watcher
}

func withoutLog() client.Option { return client.WithLogger(slog.New(slog.DiscardHandler)) }

type pipeListener struct {
	conns  chan net.Conn
	closed chan struct{}
}

func (l *pipeListener) dial(context.Context, string, string) (net.Conn, error) {
	near, far := net.Pipe()
	select {
	case l.conns <- far:
		return near, nil
	case <-l.closed:
		return nil, net.ErrClosed
	}
}

func (l *pipeListener) Accept() (net.Conn, error) {
	select {
	case conn := <-l.conns:
		return conn, nil
	case <-l.closed:
		return nil, net.ErrClosed
	}
}

func (l *pipeListener) Close() error   { close(l.closed); return nil }
func (l *pipeListener) Addr() net.Addr { return &net.UnixAddr{Name: "pipe"} }

// A logRecord is a log that a test can read while it is written.
type logRecord struct {
	mu   sync.Mutex
	text strings.Builder
}

func (l *logRecord) option() client.Option {
	return client.WithLogger(slog.New(slog.NewTextHandler(l, nil)))
}

func (l *logRecord) Write(line []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.Write(line)
}

func (l *logRecord) count(part string) int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return strings.Count(l.text.String(), part)
}

// noContent is an application whose answer no gate gives.
func noContent(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNoContent) }

// postThrough returns the status code of a write through a middleware.
func postThrough(middleware func(http.Handler) http.Handler, target string) int {
	answer := httptest.NewRecorder()
	middleware(http.HandlerFunc(noContent)).ServeHTTP(answer, httptest.NewRequest(http.MethodPost, target, nil))
	return answer.Code
}

func wantValue[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func wantErrorIs(t *testing.T, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Errorf("got error %v, want %v", err, want)
	}
}
