package testenv_test

import (
	"errors"
	"net"
	"syscall"
	"testing"

	"github.com/statusportal/portal/internal/testenv"
)

func TestReservedAddressIsClosedUnlessTheTestListens(t *testing.T) {
	t.Parallel()
	address := testenv.ReserveAddress(t)
	dial := func() error {
		conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", address)
		if err != nil {
			return err
		}
		return conn.Close()
	}

	for range 2 {
		if err := dial(); !errors.Is(err, syscall.ECONNREFUSED) {
			t.Fatalf("with no listener, dialling gives %v, want a refusal", err)
		}
		listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", address)
		if err != nil {
			t.Fatal(err)
		}
		if err := errors.Join(dial(), listener.Close()); err != nil {
			t.Fatal(err)
		}
	}
}
