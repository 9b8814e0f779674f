package httpconn

import (
	"net"
	"net/http"
	"sync"
)

// Expect promises that a body of this length is about to be written in answer
// to the request, so that it can go out with the header in one system call.
//
// Past 4 KiB, net/http writes an answer in two parts. Each is a trip through the
// network stack and a wake-up for the reader, and costs a third of serving a page.
func Expect(request *http.Request, length int) {
	if c, ok := request.Context().Value(connKey{}).(*conn); ok {
		c.expected = length
	}
}

// buffers are shared, so that an idle connection keeps none.
var buffers = sync.Pool{New: func() any { return new([]byte) }}

func (c *conn) Write(part []byte) (int, error) {
	if c.held != nil {
		return c.writeAfterHeld(part)
	}
	if expected := c.expected; expected > 0 {
		c.expected = 0
		// As this is less than was promised, another write must follow.
		if len(part) < expected {
			c.held = buffers.Get().(*[]byte)
			*c.held = append((*c.held)[:0], part...)
			return len(part), nil
		}
	}
	return c.TCPConn.Write(part)
}

func (c *conn) writeAfterHeld(part []byte) (int, error) {
	held := c.held
	defer buffers.Put(held)
	c.held = nil
	written, err := (&net.Buffers{*held, part}).WriteTo(c.TCPConn)
	return max(0, int(written)-len(*held)), err
}
