package httpconn

import (
	"errors"
	"math/rand/v2"
	"net"
	"os"
	"testing"
	"testing/synctest"
	"time"

	"golang.org/x/net/nettest"
)

// pair returns a wrapped connection and its peer.
func pair(t *testing.T, delay time.Duration) (*conn, net.Conn) {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	must(t, err)
	defer listener.Close()
	peer, err := new(net.Dialer).DialContext(t.Context(), "tcp", listener.Addr().String())
	must(t, err)
	accepted, err := listener.Accept()
	must(t, err)
	return newConn(accepted.(*net.TCPConn), delay), peer
}

func TestItIsAConnLikeAnyOther(t *testing.T) {
	// The suite's deadlines are distant for the first delay, and near for the second.
	for _, delay := range []time.Duration{time.Millisecond, settleDelay} {
		t.Run(delay.String(), func(t *testing.T) {
			nettest.TestConn(t, func() (c1, c2 net.Conn, stop func(), err error) {
				c1, c2 = pair(t, delay)
				return c1, c2, func() { _, _ = c1.Close(), c2.Close() }, nil
			})
		})
	}
}

func TestAReadEndsExactlyAtItsLastDeadline(t *testing.T) {
	for seed := range uint64(300) {
		synctest.Test(t, func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 0))
			seconds := func() time.Duration { return time.Duration(random.IntN(12)) * time.Second }
			socket, peer := net.Pipe()
			d := &deadlines{socket: socket, delay: settleDelay}
			var wanted time.Time
			for range 1 + random.IntN(6) {
				time.Sleep(seconds())
				if wanted = time.Now().Add(seconds()); random.IntN(4) == 0 {
					wanted = time.Time{}
				}
				must(t, d.set(&d.read, net.Conn.SetReadDeadline, wanted))
			}
			time.AfterFunc(time.Hour, func() { _ = peer.Close() })
			_, err := socket.Read(make([]byte, 1))
			if timedOut := errors.Is(err, os.ErrDeadlineExceeded); timedOut == wanted.IsZero() || timedOut && !time.Now().Equal(wanted) {
				t.Fatalf("seed %d: the read ended at %v with %v, and its deadline was %v", seed, time.Now(), err, wanted)
			}
		})
	}
}

func TestAnUnwrappedConnKeepsItsDeadlineAndNoTimer(t *testing.T) {
	wrapped, peer := pair(t, time.Minute)
	defer peer.Close()
	defer wrapped.Close()
	must(t, wrapped.SetDeadline(time.Now().Add(time.Hour)))
	d := &wrapped.deadlines
	if d.read.isOnSocket || d.write.isOnSocket {
		t.Error("a distant deadline went to the socket at once")
	}
	if plain := Unwrap(wrapped); plain != wrapped.TCPConn || d.timer != nil || !d.read.isOnSocket || !d.write.isOnSocket {
		t.Errorf("got a %T, with %+v and %+v, and the timer %v", plain, d.read, d.write, d.timer)
	}
	if Unwrap(peer) != peer {
		t.Error("another connection was not returned as it is")
	}
}
