// Package hub pushes the newest status to every open WebSocket.
//
// It queues nothing. Each socket is sent the newest message whenever it is
// able to take one, so a slow reader skips ahead and delays nobody. On
// Linux, an idle socket has no goroutine and no buffer.
package hub

import (
	"bytes"
	"context"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gorilla/websocket"
)

const (
	// pingInterval is below the minute after which proxies drop a quiet connection.
	pingInterval = 25 * time.Second
	// silenceLimit is the tick, counted from its last pong, at which a peer is dropped.
	silenceLimit = 3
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
	newest  atomic.Pointer[message]
	backlog backlog
	poller  poller

	mu sync.Mutex
	// sockets is a slice, which is smaller than a map and quicker to walk.
	sockets []*socket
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
func (h *Hub) Broadcast(update, greeting []byte) error {
	// On a single core, the first writes then come before the rest of the caller's work.
	defer runtime.Gosched()
	return h.replace(update, greeting, 1)
}

// Refresh replaces the messages of the last broadcast, for sockets that have
// not been sent it yet.
func (h *Hub) Refresh(update, greeting []byte) error { return h.replace(update, greeting, 0) }

func (h *Hub) replace(update, greeting []byte, step uint64) (err error) {
	next := &message{serial: 1}
	if next.update, err = websocket.NewPreparedMessage(websocket.TextMessage, update); err != nil {
		return err
	}
	// Most changes leave the two alike, and one message is compressed only once.
	if next.greeting = next.update; !bytes.Equal(greeting, update) {
		if next.greeting, err = websocket.NewPreparedMessage(websocket.TextMessage, greeting); err != nil {
			return err
		}
	}

	h.mu.Lock()
	defer h.mu.Unlock()
	if last := h.newest.Load(); last != nil {
		next.serial = last.serial + step
	}
	h.newest.Store(next)
	if step > 0 {
		h.backlog.wake(h.sockets)
	}
	return nil
}

func (h *Hub) add(s *socket) {
	h.mu.Lock()
	defer h.mu.Unlock()
	s.index, h.sockets = len(h.sockets), append(h.sockets, s)
	s.listen()
	if h.closed {
		go s.sayGoodbye()
	} else if s.wake() {
		// A greeting does not wait behind a broadcast.
		go s.writeUntilCaughtUp()
	}
}

// remove moves the last socket into the gap.
func (h *Hub) remove(s *socket) {
	h.mu.Lock()
	defer h.mu.Unlock()
	end := len(h.sockets) - 1
	last := h.sockets[end]
	h.sockets[s.index], last.index = last, s.index
	h.sockets = slices.Delete(h.sockets, end, end+1)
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
			h.dropSilent()
			h.ping()
		case <-ctx.Done():
			h.close()
			return
		}
	}
}

func (h *Hub) dropSilent() {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, socket := range h.sockets {
		if socket.silentTicks.Add(1) == silenceLimit {
			// Not under the lock, as a network's failure silences many at once.
			go socket.close()
		}
	}
}

func (h *Hub) ping() {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, socket := range h.sockets {
		socket.pingDue.Store(true)
	}
	h.backlog.wake(h.sockets)
}

// close goes on pushing to each socket until its turn.
func (h *Hub) close() {
	h.mu.Lock()
	h.closed = true
	open := slices.Clone(h.sockets)
	h.mu.Unlock()

	var goodbyes sync.WaitGroup
	began, gap := time.Now(), min(goodbyeGap, goodbyeSpan/time.Duration(len(open)+1))
	for i, socket := range open {
		time.Sleep(time.Until(began.Add(time.Duration(i) * gap)))
		goodbyes.Go(socket.sayGoodbye)
	}
	goodbyes.Wait()
}
