package hub

import (
	"sync/atomic"
	"time"

	"github.com/gorilla/websocket"
)

// A socket has a goroutine that reads, and one that writes only while there is
// something to write.
type socket struct {
	hub  *Hub
	conn *websocket.Conn
	// wakes counts the calls of wake that the writer has not seen to yet.
	wakes   atomic.Int32
	pingDue atomic.Bool
	// sent is the serial of the last message written. It is the writer's alone.
	sent uint64
}

// wake has the socket catch up, starting its writer unless one is running.
func (s *socket) wake() {
	if s.wakes.Add(1) == 1 {
		go s.writeUntilCaughtUp()
	}
}

func (s *socket) writeUntilCaughtUp() {
	for seen := s.wakes.Load(); seen > 0; seen = s.wakes.Add(-seen) {
		if err := s.catchUp(); err != nil {
			// This ends the reader. The count stays above zero, so no writer follows.
			_ = s.conn.Close()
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

// readUntilClosed discards what the peer sends. Pongs and close frames are only seen while reading.
func (s *socket) readUntilClosed() {
	defer s.conn.Close()
	heard := func(string) error { return s.conn.SetReadDeadline(time.Now().Add(silenceLimit)) }
	s.conn.SetReadLimit(readLimit)
	s.conn.SetPongHandler(heard)
	for err := heard(""); err == nil; {
		_, _, err = s.conn.NextReader()
	}
}

// sayGoodbye tells the peer to come back, if it is listening.
func (s *socket) sayGoodbye() {
	goodbye := websocket.FormatCloseMessage(websocket.CloseServiceRestart, "")
	_ = s.conn.WriteControl(websocket.CloseMessage, goodbye, time.Now().Add(closeTimeout))
	_ = s.conn.Close()
}
