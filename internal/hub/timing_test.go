package hub_test

import (
	"bufio"
	"context"
	"net"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gorilla/websocket"

	"github.com/statusportal/portal/internal/hub"
)

// A pipeWriter is the server's side of a connection in memory, which the fake clock can time out.
type pipeWriter struct {
	http.ResponseWriter

	conn net.Conn
}

func (w pipeWriter) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	return w.conn, bufio.NewReadWriter(bufio.NewReader(w.conn), bufio.NewWriter(w.conn)), nil
}

// runOverPipe runs a hub with one peer.
func runOverPipe(t *testing.T) (*server, *websocket.Conn) {
	t.Helper()
	s := &server{t: t, url: "ws://pipe.test", released: make(chan struct{}, 1)}
	go s.Run(t.Context())
	return s, s.dialOverPipe()
}

func (s *server) dialOverPipe() *websocket.Conn {
	near, far := net.Pipe()
	go func() {
		request, err := http.ReadRequest(bufio.NewReader(far))
		if err != nil {
			s.t.Error(err)
			return
		}
		s.ServeHTTP(pipeWriter{httptest.NewRecorder(), far}, request)
	}()
	return s.dial(websocket.Dialer{NetDialContext: func(context.Context, string, string) (net.Conn, error) { return near, nil }})
}

func (s *server) wantOpenAfter(wait time.Duration, want int) {
	s.t.Helper()
	time.Sleep(wait)
	synctest.Wait()
	if s.Len() != want {
		s.t.Errorf("%d sockets are open after another %v, want %d", s.Len(), wait, want)
	}
}

func drain(conn *websocket.Conn) {
	for err := error(nil); err == nil; {
		_, _, err = conn.ReadMessage()
	}
}

func TestAPeerThatAnswersPingsStays(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, conn := runOverPipe(t)
		var pings atomic.Int32
		pong := conn.PingHandler()
		conn.SetPingHandler(func(data string) error {
			pings.Add(1)
			return pong(data)
		})
		go drain(conn)
		s.wantOpenAfter(100*hub.PingInterval, 1)
		if pings.Load() != 100 {
			t.Errorf("%d pings, want 100", pings.Load())
		}
	})
}

func TestASilentPeerIsDropped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, conn := runOverPipe(t)
		conn.SetPingHandler(func(string) error { return nil })
		go drain(conn)
		s.wantOpenAfter(hub.SilenceLimit-time.Second, 1)
		s.wantOpenAfter(time.Second, 0)
		s.awaitRelease()
	})
}

func TestAPeerThatNeverReadsIsDropped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, _ := runOverPipe(t)
		s.announce(1, "")
		s.wantOpenAfter(hub.WriteTimeout-time.Second, 1)
		s.wantOpenAfter(time.Second, 0)
		s.awaitRelease()
	})
}
