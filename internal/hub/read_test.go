package hub_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gorilla/websocket"
)

// Bits of a frame's first byte.
const (
	final      = 0x80
	compressed = 0x40
)

// frame returns a client's short frame, with a mask of zeros.
func frame(first byte, payload string) []byte {
	return append([]byte{first, 0x80 | byte(len(payload)), 0, 0, 0, 0}, payload...)
}

func ping(payload string) []byte { return frame(final|websocket.PingMessage, payload) }

func send(t *testing.T, conn *websocket.Conn, frames ...[]byte) {
	t.Helper()
	_, err := conn.NetConn().Write(slices.Concat(frames...))
	must(t, err)
}

// pongsOf reads conn from now on, and returns a function that waits for the next pong.
func pongsOf(t *testing.T, conn *websocket.Conn) (expectPong func(want string)) {
	pongs := make(chan string, 1000)
	conn.SetPongHandler(func(data string) error {
		pongs <- data
		return nil
	})
	go func() {
		defer close(pongs)
		drain(conn)
	}()
	return func(want string) {
		t.Helper()
		if got, isOpen := <-pongs; got != want || !isOpen {
			t.Fatalf("got the pong %q (open: %t), want %q", got, isOpen, want)
		}
	}
}

// This fails if gorilla can no longer be left in a handler, or reads through
// another buffer than the hijacked one, or does not let it be replaced.
func TestEveryPingIsAnsweredHoweverTheBytesArrive(t *testing.T) {
	others := [][]byte{
		nil,
		frame(final|websocket.PongMessage, ""),
		frame(final|websocket.TextMessage, "keep-alive"),
	}
	eachServer(t, func(t *testing.T, s *server) {
		random := rand.New(rand.NewPCG(1, 2))
		conn := s.connect()
		expectPong := pongsOf(t, conn)
		for round := range 200 {
			var stream []byte
			payloads := make([]string, 1+random.IntN(4))
			for i := range payloads {
				payloads[i] = fmt.Sprintf("%*d", random.IntN(126), round)
				stream = slices.Concat(stream, others[random.IntN(len(others))], ping(payloads[i]))
			}
			// Control frames may come between the parts of a message.
			if round%5 == 0 {
				stream = slices.Concat(frame(websocket.TextMessage, "keep"), ping("between"), frame(final, "-alive"), stream)
				payloads = slices.Insert(payloads, 0, "between")
			}
			for piece := range slices.Chunk(stream, 1+random.IntN(len(stream))) {
				send(t, conn, piece)
			}
			for _, payload := range payloads {
				expectPong(payload)
			}
		}
		send(t, conn, ping("last"), frame(final|websocket.CloseMessage, ""))
		expectPong("last")
		s.awaitRelease()
	})
}

func TestHalfAFrameAndAFloodHoldUpNobody(t *testing.T) {
	eachServer(t, func(t *testing.T, s *server) {
		s.announce(0, "")
		halting, flooding, polite := s.connect(), s.connect(), s.connect()
		expect(t, halting, "greeting 0")
		send(t, halting, ping("slowly")[:8])

		// It reads none of its pongs, so that they come to block.
		var flood sync.WaitGroup
		flood.Go(func() {
			pings := bytes.Repeat(ping(strings.Repeat("x", 125)), 100)
			for err := error(nil); err == nil; {
				_, err = flooding.NetConn().Write(pings)
			}
		})
		expectPong := pongsOf(t, polite)
		for n := 1; n <= 20; n++ {
			send(t, polite, ping("hello"))
			expectPong("hello")
			s.announce(n, "")
			expect(t, halting, fmt.Sprint("update ", n))
		}
		must(t, flooding.Close())
		flood.Wait()
		s.awaitRelease()

		send(t, halting, ping("slowly")[8:])
		pongsOf(t, halting)("slowly")
	})
}

func TestSocketsComeAndGoOnTheSameDescriptors(t *testing.T) {
	const clients, visits = 4, 40
	eachServer(t, func(t *testing.T, s *server) {
		t.Run("clients", func(t *testing.T) {
			for range clients {
				t.Run("", func(t *testing.T) {
					t.Parallel()
					for range visits {
						conn := s.connect()
						send(t, conn, ping("first"))
						pongsOf(t, conn)("first")
						// This one's event races with the close.
						send(t, conn, ping("second"))
						must(t, conn.Close())
					}
				})
			}
		})
		for range clients * visits {
			s.awaitRelease()
		}
		if s.Len() != 0 || len(s.released) != 0 {
			t.Errorf("Len() = %d, with %d more releases", s.Len(), len(s.released))
		}
	})
}

func TestACompressedMessageIsLimitedAndNeverInflated(t *testing.T) {
	eachServer(t, func(t *testing.T, s *server) {
		conn := s.dial(websocket.Dialer{EnableCompression: true})
		must(t, conn.SetReadDeadline(time.Now().Add(patience)))
		expectPong := pongsOf(t, conn)
		// Inflating this would fail, as no block has the type 3.
		send(t, conn, frame(final|compressed|websocket.TextMessage, "\xff\xff\xff"), ping("still open"))
		expectPong("still open")

		noise := make([]byte, 600)
		_, err := io.ReadFull(rand.NewChaCha8([32]byte{}), noise)
		must(t, errors.Join(err, conn.WriteMessage(websocket.BinaryMessage, noise)))
		s.awaitRelease()
	})
}
