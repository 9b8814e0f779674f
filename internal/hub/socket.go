package hub

import (
	"bufio"
	"sync/atomic"
	"time"

	"github.com/gorilla/websocket"
)

// A socket has a writer only while there is something to write, and a reader
// only while there is something to read.
type socket struct {
	hub  *Hub
	conn *websocket.Conn

	// wakes counts the calls of wake that the writer has not seen to yet.
	wakes   atomic.Int32
	pingDue atomic.Bool
	// sent is the serial of the last message written. It is the writer's alone.
	sent uint64

	// inbox is conn's read buffer. It is the reader's alone.
	inbox *bufio.Reader
	// isResting is set while there is no reader. Whoever clears it starts the next.
	isResting atomic.Bool
	// silentTicks counts the ticks of [Hub.Run] since the last pong, in place of a timer for each socket.
	silentTicks atomic.Int32

	// key is the poller's name for the socket, under its lock, or zero.
	key int32
	// index is the socket's place in hub.sockets, under hub.mu.
	index   int
	onClose func()
}

// wake has the socket catch up, and reports whether the caller must find it a writer.
func (s *socket) wake() bool { return s.wakes.Add(1) == 1 }

func (s *socket) writeUntilCaughtUp() {
	for seen := s.wakes.Load(); seen > 0; seen = s.wakes.Add(-seen) {
		if err := s.catchUp(); err != nil {
			// The count stays above zero, so no writer follows.
			s.close()
			return
		}
	}
}

func (s *socket) catchUp() error {
	deadline := time.Now().Add(writeTimeout)
	if newest := s.hub.newest.Load(); newest != nil && newest.serial != s.sent {
		prepared := newest.update
		if s.sent == 0 {
			prepared = newest.greeting
		}
		s.sent = newest.serial
		if err := s.conn.SetWriteDeadline(deadline); err != nil {
			return err
		}
		if err := s.conn.WritePreparedMessage(prepared); err != nil {
			return err
		}
	}
	if s.pingDue.Swap(false) {
		return s.conn.WriteControl(websocket.PingMessage, nil, deadline)
	}
	return nil
}

// sayGoodbye tells the peer to come back, if it is listening.
func (s *socket) sayGoodbye() {
	goodbye := websocket.FormatCloseMessage(websocket.CloseServiceRestart, "")
	_ = s.conn.WriteControl(websocket.CloseMessage, goodbye, time.Now().Add(closeTimeout))
	s.close()
}

// close may be called at any time. It makes a reader fail, which releases the socket.
func (s *socket) close() {
	_ = s.conn.Close()
	s.resume()
}
