//go:build linux

package main

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/gorilla/websocket"
)

// A stream follows what a WebSocket server sends, and keeps none of it.
type stream struct {
	isUpgraded bool
	// partial is the start of a header whose rest has not come.
	partial []byte
	// unread is how much of the current frame's payload is to come, and isLast whether that ends a message.
	unread   int
	isLast   bool
	messages int
	owesPong bool
}

// feed takes the next bytes.
func (s *stream) feed(data []byte) error {
	if len(s.partial) > 0 {
		data, s.partial = append(s.partial, data...), nil
	}
	for len(data) > 0 {
		used, err := s.next(data)
		if err != nil || used == 0 {
			s.partial = bytes.Clone(data)
			return err
		}
		data = data[used:]
	}
	return nil
}

// next uses nothing of a header that is not whole.
func (s *stream) next(data []byte) (used int, err error) {
	switch {
	case s.unread > 0:
		used = min(s.unread, len(data))
		s.skip(used)
		return used, nil
	case s.isUpgraded:
		return s.beginFrame(data)
	}
	head, _, isWhole := bytes.Cut(data, []byte("\r\n\r\n"))
	if !isWhole {
		return 0, nil
	}
	if s.isUpgraded = bytes.HasPrefix(head, []byte("HTTP/1.1 101 ")); !s.isUpgraded {
		return 0, fmt.Errorf("a socket was refused: %.40q", head)
	}
	return len(head) + 4, nil
}

func (s *stream) beginFrame(data []byte) (used int, err error) {
	switch {
	case len(data) >= 2 && data[1] < 126:
		used, s.unread = 2, int(data[1])
	case len(data) >= 4 && data[1] == 126:
		used, s.unread = 4, int(binary.BigEndian.Uint16(data[2:]))
	case len(data) >= 10:
		used, s.unread = 10, int(binary.BigEndian.Uint32(data[6:]))
	default:
		return 0, nil
	}
	isFinal, opcode := data[0]&0x80 != 0, int(data[0]&0x0f)
	if opcode == websocket.CloseMessage {
		return 0, errors.New("the server closed a socket")
	}
	s.owesPong = s.owesPong || opcode == websocket.PingMessage
	s.isLast = isFinal && opcode <= websocket.BinaryMessage
	s.skip(0)
	return used, nil
}

// skip notes that so many bytes of the payload have come.
func (s *stream) skip(count int) {
	if s.unread -= count; s.unread == 0 && s.isLast {
		s.messages++
	}
}
