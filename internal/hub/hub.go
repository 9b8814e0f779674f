// Package hub pushes the newest status to every open WebSocket.
//
// It queues nothing. Each socket is sent the newest message whenever it is
// able to take one, so a slow reader skips ahead and delays nobody.
package hub

import (
	"context"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gorilla/websocket"
)

const (
	// pingInterval is below the minute after which proxies drop a quiet connection.
	pingInterval = 25 * time.Second
	// silenceLimit is how long a peer may leave pings unanswered.
	silenceLimit = 3 * pingInterval
	writeTimeout = 20 * time.Second
	closeTimeout = time.Second
	// Sockets are closed goodbyeGap apart, or closer if it would take longer than
	// goodbyeSpan, so that even clients that come straight back do not all at once.
	goodbyeGap  = time.Millisecond
	goodbyeSpan = 3 * time.Second
	// readLimit leaves room for the keep-alive texts that some clients send.
	readLimit = 512
)

// A Hub holds the sockets. The zero Hub is ready, and is safe for concurrent use.
type Hub struct {
	newest atomic.Pointer[message]

	mu      sync.Mutex
	sockets map[*socket]struct{}
	closed  bool
}

// A message is one change, in the form for each kind of socket.
type message struct {
	// serial rises with each broadcast, from 1.
	serial uint64
	// update is for sockets that were open before it, and greeting for new ones.
	update, greeting *websocket.PreparedMessage
}

// Broadcast sends update to every socket, and greeting to those that open
// later. It waits for none of them.
func (h *Hub) Broadcast(update, greeting []byte) error { return h.replace(update, greeting, 1) }

// Refresh replaces the messages of the last broadcast, for sockets that have
// not been sent it yet.
func (h *Hub) Refresh(update, greeting []byte) error { return h.replace(update, greeting, 0) }

func (h *Hub) replace(update, greeting []byte, step uint64) (err error) {
	next := &message{serial: 1}
	if next.update, err = websocket.NewPreparedMessage(websocket.TextMessage, update); err != nil {
		return err
	}
	if next.greeting, err = websocket.NewPreparedMessage(websocket.TextMessage, greeting); err != nil {
		return err
	}

	h.mu.Lock()
	defer h.mu.Unlock()
	if last := h.newest.Load(); last != nil {
		next.serial = last.serial + step
	}
	h.newest.Store(next)
	if step > 0 {
		for socket := range h.sockets {
			socket.wake()
		}
	}
	return nil
}

// Adopt takes over a connection and greets it. It calls onClose once the connection is gone.
func (h *Hub) Adopt(conn *websocket.Conn, onClose func()) {
	adopted := &socket{hub: h, conn: conn}

	h.mu.Lock()
	defer h.mu.Unlock()
	if h.sockets == nil {
		h.sockets = make(map[*socket]struct{})
	}
	h.sockets[adopted] = struct{}{}
	if h.closed {
		go adopted.sayGoodbye()
	} else {
		adopted.wake()
	}
	go func() {
		adopted.readUntilClosed()
		h.mu.Lock()
		delete(h.sockets, adopted)
		h.mu.Unlock()
		onClose()
	}()
}

// Len returns the number of open sockets.
func (h *Hub) Len() int {
	h.mu.Lock()
	defer h.mu.Unlock()
	return len(h.sockets)
}

// Run pings the sockets until ctx ends, and then closes them, which
// [net/http.Server.Shutdown] does not.
func (h *Hub) Run(ctx context.Context) {
	ticker := time.NewTicker(pingInterval)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
			h.ping()
		case <-ctx.Done():
			h.close()
			return
		}
	}
}

func (h *Hub) ping() {
	h.mu.Lock()
	defer h.mu.Unlock()
	for socket := range h.sockets {
		socket.pingDue.Store(true)
		socket.wake()
	}
}

// close goes on pushing to each socket until its turn.
func (h *Hub) close() {
	h.mu.Lock()
	h.closed = true
	open := slices.Collect(maps.Keys(h.sockets))
	h.mu.Unlock()

	var goodbyes sync.WaitGroup
	began, gap := time.Now(), min(goodbyeGap, goodbyeSpan/time.Duration(len(open)+1))
	for i, socket := range open {
		time.Sleep(time.Until(began.Add(time.Duration(i) * gap)))
		goodbyes.Go(socket.sayGoodbye)
	}
	goodbyes.Wait()
}
