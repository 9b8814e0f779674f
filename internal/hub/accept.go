package hub

import (
	"bufio"
	"compress/flate"
	"net"
	"net/http"
	"sync"

	"github.com/gorilla/websocket"

	"github.com/statusportal/portal/internal/httpconn"
)

// noWriteBuffers stays empty, as prepared messages and control frames need no
// buffer. Without a pool, gorilla would keep one for each socket.
var noWriteBuffers sync.Pool

// Accept upgrades a request and greets the socket, which needs no goroutine
// while it is idle. Unless it fails, it calls onClose once the socket is gone.
// The hub chooses the buffers, and the rest is up to upgrader.
func (h *Hub) Accept(upgrader websocket.Upgrader, w http.ResponseWriter, request *http.Request, header http.Header, onClose func()) error {
	// With no size, gorilla reads through the hijacked buffer.
	upgrader.ReadBufferSize, upgrader.WriteBufferPool = 0, &noWriteBuffers
	hijacked := &hijacker{ResponseWriter: w}
	conn, err := upgrader.Upgrade(hijacked, request, header)
	if err != nil {
		return err
	}
	// A message is compressed once for all sockets, so it is worth more than the fastest level.
	_ = conn.SetCompressionLevel(flate.DefaultCompression) // The level is valid.
	h.add(&socket{hub: h, conn: conn, inbox: hijacked.inbox, onClose: onClose})
	return nil
}

// A hijacker gives gorilla a wire to write to, and notes the buffer that it will read through.
type hijacker struct {
	http.ResponseWriter

	inbox *bufio.Reader
}

func (h *hijacker) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	conn, buffers, err := http.NewResponseController(h.ResponseWriter).Hijack()
	if err != nil {
		return nil, nil, err
	}
	h.inbox = buffers.Reader
	return newWire(httpconn.Unwrap(conn)), buffers, nil
}
