package testenv

import (
	"net"
	"testing"
)

// FreeAddress returns a "127.0.0.1:port" on which nothing listens. The port is
// not reserved, so a server that can listen on port 0 should do that instead.
func FreeAddress(tb testing.TB) string {
	tb.Helper()
	address, err := freeAddress()
	if err != nil {
		tb.Fatalf("find a free port: %v", err)
	}
	return address.String()
}

func freeAddress() (net.Addr, error) {
	listener, err := net.ListenTCP("tcp4", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return nil, err
	}
	return listener.Addr(), listener.Close()
}
