package hub_test

import (
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/gorilla/websocket"

	"github.com/statusportal/portal/internal/hub"
)

// BenchmarkBroadcast times one change until the last reader has it. The readers
// run in this process, so about half of the time is theirs.
func BenchmarkBroadcast(b *testing.B) {
	for _, sockets := range []int{100, 5000} {
		b.Run(fmt.Sprint("sockets=", sockets), func(b *testing.B) {
			pushes, message := new(hub.Hub), bytes.Repeat([]byte("x"), 3000)
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if err := pushes.Accept(websocket.Upgrader{}, w, r, nil, func() {}); err != nil {
					b.Error(err)
				}
			}))
			defer server.Close()

			var unread sync.WaitGroup
			broadcast := func() {
				unread.Add(sockets)
				if err := pushes.Broadcast(message, message); err != nil {
					b.Fatal(err)
				}
			}
			broadcast()
			for range sockets {
				conn, response, err := websocket.DefaultDialer.DialContext(b.Context(), "ws"+strings.TrimPrefix(server.URL, "http"), nil)
				if err != nil {
					b.Fatal(err)
				}
				b.Cleanup(func() { _, _ = response.Body.Close(), conn.Close() })
				go func() {
					for _, _, err := conn.NextReader(); err == nil; _, _, err = conn.NextReader() {
						unread.Done()
					}
				}()
			}
			unread.Wait()

			for b.Loop() {
				broadcast()
				unread.Wait()
			}
		})
	}
}
