package testenv

import (
	"fmt"
	"runtime"
	"syscall"
	"testing"
)

// ReserveAddress returns a "127.0.0.1:port" that refuses connections, and that
// nobody else is given until the test ends. The test's own server may listen on
// it, any number of times. Only Linux allows that, so elsewhere this is [FreeAddress].
func ReserveAddress(tb testing.TB) string {
	tb.Helper()
	if runtime.GOOS != "linux" {
		return FreeAddress(tb)
	}
	check := func(err error) {
		if err != nil {
			tb.Fatalf("reserve a port: %v", err)
		}
	}

	// A socket that is bound, but never listens, shares its port with one that does.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	socket, err := syscall.Socket(syscall.AF_INET, syscall.SOCK_STREAM, 0)
	check(err)
	syscall.CloseOnExec(socket)
	tb.Cleanup(func() { check(syscall.Close(socket)) })

	check(syscall.Bind(socket, &syscall.SockaddrInet4{Addr: [4]byte{127, 0, 0, 1}}))
	check(syscall.SetsockoptInt(socket, syscall.SOL_SOCKET, syscall.SO_REUSEADDR, 1))
	bound, err := syscall.Getsockname(socket)
	check(err)
	return fmt.Sprintf("127.0.0.1:%d", bound.(*syscall.SockaddrInet4).Port)
}
