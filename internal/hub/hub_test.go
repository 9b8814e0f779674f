package hub_test

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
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
	url string
	// released gets a value for each call of onClose.
	released chan struct{}
}

func newServer(t *testing.T) *server {
	t.Helper()
	s := &server{t: t, released: make(chan struct{}, 100)}
	listener := httptest.NewServer(s)
	t.Cleanup(listener.Close)
	s.url = "ws" + strings.TrimPrefix(listener.URL, "http")
	return s
}

func (s *server) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	conn, err := new(websocket.Upgrader).Upgrade(w, request, nil)
	if err != nil {
		s.t.Error(err)
		return
	}
	// A small buffer lets a reader stall its writer soon.
	if tcp, ok := conn.NetConn().(*net.TCPConn); ok {
		_ = tcp.SetWriteBuffer(64 << 10)
	}
	s.Adopt(conn, func() { s.released <- struct{}{} })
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

func TestASocketIsGreetedAndThenUpdated(t *testing.T) {
	s := newServer(t)
	early := s.connect()
	s.announce(1, "")
	expect(t, early, "greeting 1")
	s.announce(2, "")
	expect(t, early, "update 2")

	late := s.connect()
	expect(t, late, "greeting 2")
	s.announce(3, "")
	expect(t, early, "update 3")
	expect(t, late, "update 3")
}

func TestARefreshReachesOnlyNewSockets(t *testing.T) {
	s := newServer(t)
	s.announce(1, "")
	early := s.connect()
	expect(t, early, "greeting 1")

	must(t, s.Refresh([]byte("fresh update"), []byte("fresh greeting")))
	s.Ping()
	expect(t, s.connect(), "fresh greeting")
	s.announce(2, "")
	expect(t, early, "update 2")
}

func TestEverySocketEndsOnTheNewestMessage(t *testing.T) {
	const last = 500
	s := newServer(t)
	var readers sync.WaitGroup
	for n := range last + 1 {
		if n%25 == 0 {
			conn := s.connect()
			readers.Go(func() { follow(t, conn, last) })
			s.Ping()
		}
		s.announce(n, "")
	}
	readers.Wait()
}

func TestAStalledReaderDelaysNobodyAndSkipsAhead(t *testing.T) {
	const last = 64
	padding := strings.Repeat(" ", 128<<10)
	s := newServer(t)
	s.announce(0, "")
	stalled, quick := s.connect(), s.connect()
	expect(t, stalled, "greeting 0")
	expect(t, quick, "greeting 0")

	for n := 1; n <= last; n++ {
		s.announce(n, padding)
		expect(t, quick, fmt.Sprint("update ", n))
	}
	if count := follow(t, stalled, last); count >= last {
		t.Errorf("the stalled reader got all %d messages", count)
	}
}

func TestAPingReachesThePeer(t *testing.T) {
	s := newServer(t)
	s.announce(1, "")
	conn := s.connect()
	expect(t, conn, "greeting 1")
	conn.SetPingHandler(func(string) error { return s.Broadcast([]byte("pinged"), nil) })
	s.Ping()
	expect(t, conn, "pinged")
}

func TestASocketIsReleasedHoweverItEnds(t *testing.T) {
	for name, end := range map[string]func(*websocket.Conn) error{
		"a dropped connection": (*websocket.Conn).Close,
		"a close frame":        func(conn *websocket.Conn) error { return conn.WriteMessage(websocket.CloseMessage, nil) },
		"a long message":       func(conn *websocket.Conn) error { return conn.WriteMessage(websocket.TextMessage, make([]byte, 513)) },
	} {
		t.Run(name, func(t *testing.T) {
			s := newServer(t)
			s.announce(1, "")
			conn := s.connect()
			expect(t, conn, "greeting 1")
			if s.Len() != 1 {
				t.Errorf("Len() = %d while it is open", s.Len())
			}
			must(t, end(conn))
			s.awaitRelease()
			if s.Len() != 0 || len(s.released) != 0 {
				t.Errorf("Len() = %d, with %d more releases", s.Len(), len(s.released))
			}
		})
	}
}

func TestKeepAliveTextsAreIgnored(t *testing.T) {
	s := newServer(t)
	s.announce(1, "")
	conn := s.connect()
	expect(t, conn, "greeting 1")
	for range 200 {
		must(t, conn.WriteMessage(websocket.TextMessage, []byte("keep-alive")))
	}
	// The pong shows that the hub has read all that came before the ping.
	conn.SetPongHandler(func(string) error { return s.Broadcast([]byte("still open"), nil) })
	must(t, conn.WriteMessage(websocket.PingMessage, nil))
	expect(t, conn, "still open")
}

func TestStoppingTellsEverySocketToComeBack(t *testing.T) {
	s := newServer(t)
	s.announce(1, "")
	open := s.connect()
	expect(t, open, "greeting 1")

	ctx, stop := context.WithCancel(t.Context())
	stop()
	s.Run(ctx)
	for name, conn := range map[string]*websocket.Conn{"open": open, "late": s.connect()} {
		if _, _, err := conn.ReadMessage(); !websocket.IsCloseError(err, websocket.CloseServiceRestart) {
			t.Errorf("the %s socket got %v, want the close code 1012", name, err)
		}
		s.awaitRelease()
	}
}
