package hub_test

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"github.com/statusportal/portal/internal/hub"
)

// patience only bounds a test that fails.
const patience = 15 * time.Second

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A server hands each connection to its hub.
type server struct {
	hub.Hub

	t   *testing.T
	way way
	url string
	// released gets a value for each call of onClose.
	released chan struct{}
}

func newServer(t *testing.T, way way) *server {
	t.Helper()
	s := &server{t: t, way: way, released: make(chan struct{}, 1000)}
	front := httptest.NewUnstartedServer(s)
	front.Listener = listener{front.Listener, way}
	front.Start()
	t.Cleanup(func() {
		front.Close()
		// Every test's clients have hung up by now.
		for s.Len() > 0 {
			s.awaitRelease()
		}
	})
	s.url = "ws" + strings.TrimPrefix(front.URL, "http")
	return s
}

// A way is how a connection comes to the hub.
type way string

const (
	accepted way = "accepted"
	// portable hides the descriptor, so that Linux does what the other systems do.
	portable way = "portable"
)

func eachServer(t *testing.T, test func(*testing.T, *server)) {
	t.Helper()
	for _, way := range []way{accepted, portable} {
		t.Run(string(way), func(t *testing.T) { test(t, newServer(t, way)) })
	}
}

type listener struct {
	net.Listener

	way way
}

func (l listener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	// A small buffer lets a reader stall its writer soon.
	_ = conn.(*net.TCPConn).SetWriteBuffer(64 << 10)
	if l.way == portable {
		conn = struct{ net.Conn }{conn}
	}
	return conn, nil
}

func (s *server) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	upgrader, release := websocket.Upgrader{EnableCompression: true}, func() { s.released <- struct{}{} }
	if err := s.Accept(upgrader, w, request, nil, release); err != nil {
		s.t.Error(err)
	}
}

func (s *server) dial(dialer websocket.Dialer) *websocket.Conn {
	s.t.Helper()
	conn, answer, err := dialer.DialContext(s.t.Context(), s.url, nil)
	must(s.t, err)
	must(s.t, answer.Body.Close())
	s.t.Cleanup(func() { _ = conn.Close() })
	return conn
}

func (s *server) connect() *websocket.Conn {
	s.t.Helper()
	conn := s.dial(websocket.Dialer{})
	must(s.t, conn.SetReadDeadline(time.Now().Add(patience)))
	return conn
}

// announce broadcasts "update N" and "greeting N".
func (s *server) announce(n int, padding string) {
	s.t.Helper()
	must(s.t, s.Broadcast(fmt.Appendf(nil, "update %d%s", n, padding), fmt.Appendf(nil, "greeting %d%s", n, padding)))
}

func (s *server) awaitRelease() {
	s.t.Helper()
	select {
	case <-s.released:
	case <-time.After(patience):
		s.t.Fatal("the socket was not released")
	}
}

func expect(t *testing.T, conn *websocket.Conn, want string) {
	t.Helper()
	kind, got, err := conn.ReadMessage()
	if err != nil || kind != websocket.TextMessage || strings.TrimSpace(string(got)) != want {
		t.Fatalf("got %.30q of kind %d, %v, want the text %q", got, kind, err, want)
	}
}

// follow reads up to message last, which must come in rising order, and counts them.
func follow(t *testing.T, conn *websocket.Conn, last int) (count int) {
	t.Helper()
	for seen := -1; seen != last; count++ {
		_, text, err := conn.ReadMessage()
		if err != nil {
			t.Errorf("after %d: %v", seen, err)
			break
		}
		n, err := strconv.Atoi(strings.Fields(string(text))[1])
		if err != nil || n <= seen {
			t.Errorf("got %.30q after %d", text, seen)
			break
		}
		seen = n
	}
	return count
}
