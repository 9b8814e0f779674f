package hub_test

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gorilla/websocket"
)

func TestSocketsAreClosedOneAfterAnother(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const sockets = 20
		s := &server{t: t, url: "ws://pipe.test", released: make(chan struct{}, sockets)}
		closedAt := make(chan time.Time)
		for range sockets {
			conn := s.dialOverPipe()
			go func() {
				if _, _, err := conn.ReadMessage(); !websocket.IsCloseError(err, websocket.CloseServiceRestart) {
					t.Errorf("the socket ended with %v", err)
				}
				closedAt <- time.Now()
			}()
		}
		synctest.Wait()
		ctx, stop := context.WithCancel(t.Context())
		stop()
		go s.Run(ctx)

		moments := map[time.Time]bool{}
		for range sockets {
			moments[<-closedAt] = true
		}
		if len(moments) != sockets {
			t.Errorf("%d sockets were closed at %d moments", sockets, len(moments))
		}
	})
}
