package hub_test

import (
	"bytes"
	"errors"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"runtime/pprof"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"github.com/statusportal/portal/internal/hub"
	"github.com/statusportal/portal/internal/testenv"
)

// awaitGoroutines waits until the hubs have so many.
func awaitGoroutines(t *testing.T, want int) {
	t.Helper()
	testenv.WaitUntil(t, "the hub's goroutines settle", func() bool {
		var stacks strings.Builder
		must(t, pprof.Lookup("goroutine").WriteTo(&stacks, 2))
		return strings.Count(stacks.String(), "created by github.com/statusportal/portal/internal/hub.") == want
	})
}

func countEpolls(t *testing.T) (count int) {
	t.Helper()
	descriptors, err := filepath.Glob("/proc/self/fd/*")
	must(t, err)
	for _, descriptor := range descriptors {
		if target, _ := os.Readlink(descriptor); strings.Contains(target, "eventpoll") {
			count++
		}
	}
	return count
}

func liveHeap() int {
	// The second collection empties the pools.
	runtime.GC()
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func TestIdleSocketsShareOneGoroutineAndLeaveNothingBehind(t *testing.T) {
	s := newServer(t, accepted)
	epolls := countEpolls(t)
	for range 2 {
		conns := []*websocket.Conn{s.connect(), s.connect(), s.connect()}
		awaitGoroutines(t, 1)
		for _, conn := range conns {
			send(t, conn, frame(final|websocket.TextMessage, "keep-alive"), ping("hello"))
			pongsOf(t, conn)("hello")
		}
		awaitGoroutines(t, 1)

		for _, conn := range conns {
			must(t, conn.Close())
			s.awaitRelease()
		}
		awaitGoroutines(t, 0)
		if now := countEpolls(t); now != epolls {
			t.Errorf("%d epoll descriptors are open, want %d", now, epolls)
		}
	}
}

func TestAnIdleSocketIsSmall(t *testing.T) {
	// The limit includes the client's net.Conn. Any of the buffers would pass it.
	const sockets, limit = 200, 2500
	s := newServer(t, accepted)
	s.announce(1, "")
	conns := make([]net.Conn, sockets)
	before := liveHeap()
	for i := range conns {
		conn, answer, err := (&websocket.Dialer{EnableCompression: true}).DialContext(t.Context(), s.url, nil)
		must(t, err)
		must(t, answer.Body.Close())
		expect(t, conn, "greeting 1")
		send(t, conn, frame(final|compressed|websocket.TextMessage, "\x00"), frame(final|websocket.PongMessage, ""))
		conns[i] = conn.NetConn()
		defer conns[i].Close()
	}
	awaitGoroutines(t, 1)
	each := (liveHeap() - before) / sockets
	if t.Logf("a socket takes %d bytes", each); each > limit {
		t.Errorf("want at most %d", limit)
	}
}

func TestASilentPeerIsDroppedWhileItHasNoReader(t *testing.T) {
	s := newServer(t, accepted)
	s.announce(1, "")
	expect(t, s.connect(), "greeting 1")
	awaitGoroutines(t, 1)
	s.RunOutOfPatience()
	s.awaitRelease()
}

func TestAWireHeedsItsDeadlineOnceItHasToWait(t *testing.T) {
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	must(t, err)
	defer listener.Close()
	conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", listener.Addr().String())
	must(t, err)
	wire := hub.NewWire(conn)
	defer wire.Close()

	short := []byte("short")
	if allocations := testing.AllocsPerRun(10, func() { _, err = wire.Write(short) }); allocations > 0 || err != nil {
		t.Errorf("a write that fits took %v allocations, with the error %v", allocations, err)
	}
	must(t, wire.SetWriteDeadline(time.Now().Add(time.Millisecond)))
	long := bytes.Repeat(short, 4<<20)
	if sent, err := wire.Write(long); sent == 0 || sent == len(long) || !errors.Is(err, os.ErrDeadlineExceeded) {
		t.Errorf("sent %d of %d bytes that nobody reads, with the error %v", sent, len(long), err)
	}
	must(t, wire.Close())
	if _, err := wire.Write(short); !errors.Is(err, net.ErrClosed) {
		t.Errorf("a write after the close gave %v", err)
	}
}
