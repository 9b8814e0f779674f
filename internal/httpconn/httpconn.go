// Package httpconn takes two costs out of each answer on net/http's
// connections: a second write for a long body, and the timers of its timeouts.
// A client sees the same bytes, and meets the same timeouts.
package httpconn

import (
	"context"
	"net"
	"net/http"
	"time"
)

// settleDelay is below the server's shortest timeout, or it would save nothing.
const settleDelay = 5 * time.Second

type connKey struct{}

// Serve is [http.Server.Serve] on such connections. It sets the server's ConnContext.
func Serve(server *http.Server, listener net.Listener) error {
	server.ConnContext = func(ctx context.Context, c net.Conn) context.Context { return context.WithValue(ctx, connKey{}, c) }
	return server.Serve(wrapper{listener})
}

// Unwrap returns the plain connection inside one that was hijacked, and any other as it is.
func Unwrap(hijacked net.Conn) net.Conn {
	c, ok := hijacked.(*conn)
	if !ok {
		return hijacked
	}
	c.deadlines.settle()
	return c.TCPConn
}

type wrapper struct{ net.Listener }

func (w wrapper) Accept() (net.Conn, error) {
	accepted, err := w.Listener.Accept()
	if tcp, ok := accepted.(*net.TCPConn); ok {
		return newConn(tcp, settleDelay), nil
	}
	return accepted, err
}

type conn struct {
	*net.TCPConn

	deadlines deadlines
	// These change only within an answer, which one goroutine writes.
	expected int
	held     *[]byte
}

func newConn(tcp *net.TCPConn, delay time.Duration) *conn {
	return &conn{TCPConn: tcp, deadlines: deadlines{socket: tcp, delay: delay}}
}

func (c *conn) Close() error {
	// This stops the timer, which would keep the connection in memory.
	defer c.deadlines.settle()
	return c.TCPConn.Close()
}
