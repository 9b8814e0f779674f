//go:build linux

package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"syscall"
)

const stalledReaders = 100

// stalled are sockets that nobody reads.
type stalled []net.Conn

// stall opens sockets, and calls push until the server can write no more to any of them.
func stall(ctx context.Context, address string, push func() error) (readers stalled, err error) {
	defer func() {
		if err != nil {
			readers.close()
		}
	}()
	// The server's buffer follows the segment size, and would be megabytes on loopback.
	dialer := net.Dialer{Control: func(_, _ string, conn syscall.RawConn) (err error) {
		failed := conn.Control(func(fd uintptr) {
			err = cmp.Or(syscall.SetsockoptInt(int(fd), syscall.SOL_SOCKET, syscall.SO_RCVBUF, 2048),
				syscall.SetsockoptInt(int(fd), syscall.IPPROTO_TCP, syscall.TCP_MAXSEG, 536))
		})
		return cmp.Or(failed, err)
	}}
	for range stalledReaders {
		conn, err := dialer.DialContext(ctx, "tcp4", address)
		if err != nil {
			return readers, err
		}
		readers = append(readers, conn)
		if _, err := io.WriteString(conn, plainHandshake); err != nil {
			return readers, err
		}
	}

	for before, pushes := 0, 0; pushes < 100; pushes++ {
		if err := push(); err != nil {
			return readers, err
		}
		queued, err := readers.queued()
		if err != nil || (queued > 0 && queued == before) {
			return readers, err
		}
		before = queued
	}
	return readers, errors.New("the stalled readers' buffers do not fill")
}

// queued returns the bytes that wait on the server's side. It fails if the server has dropped a reader.
func (readers stalled) queued() (total int, err error) {
	table, err := readText("/proc/net/tcp")
	if err != nil {
		return 0, err
	}
	queues := sendQueues(table, readers[0].RemoteAddr().(*net.TCPAddr).Port)
	for _, conn := range readers {
		queued, isOpen := queues[conn.LocalAddr().(*net.TCPAddr).Port]
		if !isOpen {
			return 0, fmt.Errorf("the server dropped the stalled reader at %s before the round ended", conn.LocalAddr())
		}
		total += queued
	}
	return total, nil
}

func (readers stalled) close() {
	for _, conn := range readers {
		_ = conn.Close()
	}
}
