//go:build linux

package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/netip"
	"syscall"
	"time"
)

const (
	upgrade = "GET " + socketPath + " HTTP/1.1\r\nHost: localhost\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n" +
		"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n"
	plainHandshake = upgrade + "\r\n"
	// browserHandshake offers compression as Chromium does.
	browserHandshake = upgrade + "Sec-WebSocket-Extensions: permessage-deflate; client_max_window_bits\r\n\r\n"
	pong             = "\x8a\x80\x00\x00\x00\x00"
)

// A crowd is many sockets that cost less to read than to write to. One thread
// polls them without sleeping, so the server pays for no wake-ups, and the
// kernel drops long payloads without copying them.
type crowd struct {
	handshake string
	epoll     int
	streams   map[int]*stream
	events    [256]syscall.EpollEvent
	buffer    []byte

	// awaited is how many messages each socket should come to have, and arrived how many sockets do.
	awaited, arrived int
	wave             wave
}

// A wave is one message's way through a crowd.
type wave struct {
	first, last time.Time
	// busy is how long the crowd worked. Near the wave's length, it is the crowd that was measured.
	busy time.Duration
}

// gather connects all at once, and returns when each socket has been greeted.
func gather(ctx context.Context, address, handshake string, count int) (_ *crowd, err error) {
	target, err := netip.ParseAddrPort(address)
	if err != nil {
		return nil, err
	}
	c := &crowd{handshake: handshake, streams: make(map[int]*stream, count), buffer: make([]byte, 1<<20), awaited: 1}
	if c.epoll, err = syscall.EpollCreate1(syscall.EPOLL_CLOEXEC); err != nil {
		return nil, err
	}
	for i := 1; i <= count && err == nil; i++ {
		if err = c.dial(target); err == nil && i%64 == 0 {
			err = c.poll()
		}
	}
	if err == nil {
		err = c.await(ctx)
	}
	if err != nil {
		c.close()
		return nil, fmt.Errorf("open %d sockets: %w", count, err)
	}
	return c, nil
}

func (c *crowd) dial(target netip.AddrPort) error {
	fd, err := syscall.Socket(syscall.AF_INET, syscall.SOCK_STREAM|syscall.SOCK_NONBLOCK|syscall.SOCK_CLOEXEC, 0)
	if err != nil {
		return fmt.Errorf("%w; see ulimit -Hn", err)
	}
	c.streams[fd] = new(stream)
	err = syscall.Connect(fd, &syscall.SockaddrInet4{Addr: target.Addr().As4(), Port: int(target.Port())})
	if err != nil && !errors.Is(err, syscall.EINPROGRESS) {
		return err
	}
	// Closing with a reset frees the port at once.
	return cmp.Or(syscall.SetsockoptLinger(fd, syscall.SOL_SOCKET, syscall.SO_LINGER, &syscall.Linger{Onoff: 1}),
		c.watch(syscall.EPOLL_CTL_ADD, fd, syscall.EPOLLOUT))
}

func (c *crowd) watch(operation, fd int, events uint32) error {
	return syscall.EpollCtl(c.epoll, operation, fd, &syscall.EpollEvent{Events: events, Fd: int32(fd)}) //nolint:gosec // A descriptor fits.
}

// hear makes a change, and returns when every socket has its message.
func (c *crowd) hear(ctx context.Context, change func() error) (wave, error) {
	c.awaited, c.arrived, c.wave = c.awaited+1, 0, wave{}
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	changed := make(chan error)
	go func() {
		err := change()
		if err != nil {
			fail(err)
		}
		changed <- err
	}()
	err := c.await(ctx)
	return c.wave, cmp.Or(<-changed, err)
}

func (c *crowd) await(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for c.arrived < len(c.streams) {
		if err := cmp.Or(ctx.Err(), c.poll()); err != nil {
			return fmt.Errorf("with %d of %d sockets served: %w", c.arrived, len(c.streams), err)
		}
	}
	return nil
}

func (c *crowd) poll() error {
	ready, err := syscall.EpollWait(c.epoll, c.events[:], 0)
	if ready == 0 || errors.Is(err, syscall.EINTR) {
		return nil
	}
	began := time.Now()
	for i := 0; i < ready && err == nil; i++ {
		if fd := int(c.events[i].Fd); c.events[i].Events&syscall.EPOLLOUT != 0 {
			err = cmp.Or(send(fd, c.handshake), c.watch(syscall.EPOLL_CTL_MOD, fd, syscall.EPOLLIN))
		} else {
			err = c.receive(fd)
		}
	}
	c.wave.busy += time.Since(began)
	return err
}

func (c *crowd) receive(fd int) error {
	s, room, flags := c.streams[fd], 4096, 0
	if s.unread > 0 {
		room, flags = min(s.unread, len(c.buffer)), syscall.MSG_TRUNC
	}
	before := s.messages
	count, _, err := syscall.Recvfrom(fd, c.buffer[:room], flags)
	switch {
	case err != nil:
		return err
	case count == 0:
		return errors.New("the server hung up")
	case s.unread > 0:
		s.skip(count)
	default:
		err = s.feed(c.buffer[:count])
	}

	if s.messages > c.awaited {
		return errors.New("a message came that nothing asked for")
	}
	if s.messages > before {
		if c.arrived, c.wave.last = c.arrived+1, time.Now(); c.arrived == 1 {
			c.wave.first = c.wave.last
		}
	}
	if s.owesPong {
		s.owesPong, err = false, cmp.Or(err, send(fd, pong))
	}
	return err
}

// send is for texts so short that they always fit.
func send(fd int, text string) error {
	_, err := syscall.Write(fd, []byte(text))
	return err
}

func (c *crowd) close() {
	for fd := range c.streams {
		_ = syscall.Close(fd)
	}
	_ = syscall.Close(c.epoll)
}
