package hub

import (
	"bufio"
	"runtime"
)

// inboxSize has room for the longest control frame, which gorilla wants in one piece.
const inboxSize = 256

// listen begins to heed the peer's pings, pongs and close frame.
func (s *socket) listen() {
	s.conn.SetReadLimit(readLimit)
	s.conn.SetPongHandler(func(string) error {
		s.silentTicks.Store(0)
		s.exitIfDrained()
		return nil
	})
	answer := s.conn.PingHandler()
	s.conn.SetPingHandler(func(data string) error {
		err := answer(data)
		if err == nil {
			s.exitIfDrained()
		}
		return err
	})
	s.rest()
}

// readUntilClosed skips messages unread, so a compressed one is never inflated.
func (s *socket) readUntilClosed() {
	for err := error(nil); err == nil; {
		_, _, err = s.conn.NextReader()
	}
	_ = s.conn.Close()
	s.hub.poller.forget(s)
	s.hub.remove(s)
	s.onClose()
}

// exitIfDrained ends the reader's goroutine from a handler, as NextReader does
// not return for a control frame, and an error would fail it for good. gorilla
// has consumed the frame and holds no lock, so the next reader can go on.
//
// That, and that its buffer can be swapped while it is empty, is true of v1.5.3
// and not promised. TestEveryPingIsAnsweredHoweverTheBytesArrive guards an upgrade.
func (s *socket) exitIfDrained() {
	if s.inbox.Buffered() == 0 {
		runtime.Goexit()
	}
}

// rest leaves the socket without a reader or a buffer until bytes arrive. If
// the poller cannot watch for them, the next reader starts at once and waits.
func (s *socket) rest() {
	*s.inbox = bufio.Reader{}
	s.isResting.Store(true)
	if s.hub.poller.watch(s) != nil {
		s.resume()
	}
}

// resume starts a reader, unless there is one or the socket is released.
func (s *socket) resume() {
	if !s.isResting.CompareAndSwap(true, false) {
		return
	}
	go func() {
		isReleased := false
		defer func() {
			if !isReleased {
				s.rest()
			}
		}()
		*s.inbox = *bufio.NewReaderSize(s.conn.NetConn(), inboxSize)
		s.readUntilClosed()
		isReleased = true
	}()
}
