package hub_test

import (
	"context"
	"fmt"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/gorilla/websocket"
)

func TestASocketIsGreetedAndThenUpdated(t *testing.T) {
	eachServer(t, func(t *testing.T, s *server) {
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
	})
}

func TestARefreshReachesOnlyNewSockets(t *testing.T) {
	eachServer(t, func(t *testing.T, s *server) {
		s.announce(1, "")
		early := s.connect()
		expect(t, early, "greeting 1")

		must(t, s.Refresh([]byte("fresh update"), []byte("fresh greeting")))
		s.Ping()
		expect(t, s.connect(), "fresh greeting")
		s.announce(2, "")
		expect(t, early, "update 2")
	})
}

func TestEverySocketEndsOnTheNewestMessage(t *testing.T) {
	const last = 500
	eachServer(t, func(t *testing.T, s *server) {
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
	})
}

func TestAStalledReaderDelaysNobodyAndSkipsAhead(t *testing.T) {
	const last = 64
	padding := strings.Repeat(" ", 128<<10)
	eachServer(t, func(t *testing.T, s *server) {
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
	})
}

func TestAPingReachesThePeer(t *testing.T) {
	eachServer(t, func(t *testing.T, s *server) {
		s.announce(1, "")
		conn := s.connect()
		expect(t, conn, "greeting 1")
		conn.SetPingHandler(func(string) error { return s.Broadcast([]byte("pinged"), nil) })
		s.Ping()
		expect(t, conn, "pinged")
	})
}

func TestASocketIsReleasedHoweverItEnds(t *testing.T) {
	for name, end := range map[string]func(*websocket.Conn) error{
		"a dropped connection": (*websocket.Conn).Close,
		"a close frame":        func(conn *websocket.Conn) error { return conn.WriteMessage(websocket.CloseMessage, nil) },
		"a long message":       func(conn *websocket.Conn) error { return conn.WriteMessage(websocket.TextMessage, make([]byte, 513)) },
	} {
		t.Run(name, func(t *testing.T) {
			eachServer(t, func(t *testing.T, s *server) {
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
		})
	}
}

func TestKeepAliveTextsAreIgnored(t *testing.T) {
	eachServer(t, func(t *testing.T, s *server) {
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
	})
}

func TestStoppingTellsEverySocketToComeBack(t *testing.T) {
	eachServer(t, func(t *testing.T, s *server) {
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
	})
}

func TestManyStalledReadersDelayNobody(t *testing.T) {
	padding := strings.Repeat(" ", 1<<20)
	eachServer(t, func(t *testing.T, s *server) {
		s.announce(0, "")
		// Each blocks a writer, and there are more of them than cores.
		for range 2*runtime.GOMAXPROCS(0) + 2 {
			expect(t, s.connect(), "greeting 0")
		}
		quick := s.connect()
		expect(t, quick, "greeting 0")
		for n := 1; n <= 3; n++ {
			s.announce(n, padding)
			expect(t, quick, fmt.Sprint("update ", n))
		}
	})
}
