package hub

import (
	"cmp"
	"errors"
	"os"
	"runtime"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// A poller waits for bytes on many sockets with one goroutine. It holds that
// and its epoll descriptor only while it has sockets. The zero poller is ready.
type poller struct {
	mu    sync.Mutex
	epoll *os.File
	// Events name a socket by a key, as its descriptor may be another's by the time one is seen.
	sockets map[int32]*socket
	lastKey int32
}

// watch resumes s once, when it has bytes to read or its peer is gone.
func (p *poller) watch(s *socket) error {
	conn, ok := s.conn.NetConn().(syscall.Conn)
	if !ok {
		return errors.ErrUnsupported
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	return control(conn, func(fd int) error {
		if err := p.openLocked(); err != nil {
			return err
		}
		operation := unix.EPOLL_CTL_MOD
		if s.key == 0 {
			operation, s.key = unix.EPOLL_CTL_ADD, p.freeKeyLocked()
			p.sockets[s.key] = s
		}
		return control(p.epoll, func(epoll int) error {
			return unix.EpollCtl(epoll, operation, fd, &unix.EpollEvent{Events: unix.EPOLLIN | unix.EPOLLONESHOT, Fd: s.key})
		})
	})
}

// freeKeyLocked steps over zero and the keys in use, for when the count has wrapped around.
func (p *poller) freeKeyLocked() int32 {
	for p.lastKey++; p.lastKey == 0 || p.sockets[p.lastKey] != nil; {
		p.lastKey++
	}
	return p.lastKey
}

// forget is for a socket that is closed, which has taken it out of the epoll set.
func (p *poller) forget(s *socket) {
	p.mu.Lock()
	defer p.mu.Unlock()
	delete(p.sockets, s.key)
	if len(p.sockets) == 0 && p.epoll != nil {
		_ = p.epoll.Close()
		p.epoll, p.sockets = nil, nil
	}
}

func (p *poller) openLocked() error {
	if p.epoll != nil {
		return nil
	}
	fd, err := unix.EpollCreate1(unix.EPOLL_CLOEXEC)
	if err != nil {
		return err
	}
	// The runtime polls a file that does not block, so the wait takes no thread.
	err = unix.SetNonblock(fd, true)
	epoll := os.NewFile(uintptr(fd), "epoll")
	// Only a file that the runtime has agreed to poll takes a deadline.
	if err = cmp.Or(err, epoll.SetDeadline(time.Time{})); err != nil {
		return errors.Join(err, epoll.Close())
	}
	p.epoll, p.sockets = epoll, make(map[int32]*socket)
	go p.run(epoll)
	return nil
}

// run ends when epoll is closed.
func (p *poller) run(epoll *os.File) {
	var (
		events [64]unix.EpollEvent
		count  int
	)
	hasEvents := func(fd uintptr) bool {
		// With a valid descriptor and no time to wait, it cannot fail.
		count, _ = unix.EpollWait(int(fd), events[:], 0)
		return count > 0
	}
	raw, err := epoll.SyscallConn()
	for err == nil && raw.Read(hasEvents) == nil {
		p.mu.Lock()
		for _, event := range events[:count] {
			if s := p.sockets[event.Fd]; s != nil {
				s.resume()
			}
		}
		p.mu.Unlock()
		// These readers go first, so that a wave of pongs does not take a stack for each.
		runtime.Gosched()
	}
}

// control calls use with a descriptor, which stays conn's until it returns. It fails if conn is closed.
func control(conn syscall.Conn, use func(fd int) error) error {
	raw, err := conn.SyscallConn()
	if err != nil {
		return err
	}
	closed := raw.Control(func(fd uintptr) { err = use(int(fd)) })
	return cmp.Or(closed, err)
}
