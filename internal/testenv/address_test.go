package testenv_test

import (
	"net"
	"strings"
	"testing"

	"github.com/statusportal/portal/internal/testenv"
)

func TestFreeAddressIsAFreeLoopbackPort(t *testing.T) {
	address := testenv.FreeAddress(t)
	if !strings.HasPrefix(address, "127.0.0.1:") {
		t.Fatalf("address = %q, want one on loopback", address)
	}
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", address)
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
}
