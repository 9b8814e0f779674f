package hub

import (
	"net"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A wire is a TCP connection that is quicker for a write that fits in the
// kernel's buffer, as nearly all do. Its writes and their deadlines must come
// one at a time, which gorilla sees to.
type wire struct {
	net.Conn

	raw      syscall.RawConn
	deadline time.Time
	// send is sendUnsent, bound once, as a closure for each write would be garbage.
	send   func(fd uintptr)
	unsent []byte
}

// newWire returns other kinds of connection as they are.
func newWire(conn net.Conn) net.Conn {
	tcp, ok := conn.(*net.TCPConn)
	if !ok {
		return conn
	}
	raw, err := tcp.SyscallConn()
	if err != nil {
		return conn
	}
	w := &wire{Conn: conn, raw: raw}
	w.send = w.sendUnsent
	return w
}

func (w *wire) SyscallConn() (syscall.RawConn, error) { return w.raw, nil }

// SetWriteDeadline leaves the timer to a write that has to wait.
func (w *wire) SetWriteDeadline(deadline time.Time) error {
	w.deadline = deadline
	return nil
}

func (w *wire) Write(data []byte) (int, error) {
	w.unsent = data
	err := w.raw.Control(w.send)
	sent := len(data) - len(w.unsent)
	if w.unsent = nil; err != nil || sent == len(data) {
		return sent, err
	}
	// The usual way waits for room, or meets the same error and reports it.
	if err := w.Conn.SetWriteDeadline(w.deadline); err != nil {
		return sent, err
	}
	rest, err := w.Conn.Write(data[sent:])
	return sent + rest, err
}

// sendUnsent cannot block, so it does not tell the scheduler, which would pass
// the core from thread to thread during a broadcast. Unlike write, sendto also
// skips the kernel's checks for files.
func (w *wire) sendUnsent(fd uintptr) {
	start := unsafe.Pointer(unsafe.SliceData(w.unsent)) //nolint:gosec // The kernel only reads the slice.
	sent, _, errno := unix.RawSyscall6(unix.SYS_SENDTO, fd, uintptr(start), uintptr(len(w.unsent)), unix.MSG_DONTWAIT|unix.MSG_NOSIGNAL, 0, 0)
	if errno == 0 {
		w.unsent = w.unsent[sent:]
	}
}
