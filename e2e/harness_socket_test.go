package e2e

import (
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/testenv"
)

// A socket is a client of /ws/status.
type socket struct {
	t    *testing.T
	conn *websocket.Conn
	// heard has every message that was read, as it came.
	heard    strings.Builder
	revision int64
}

func (p *portal) openSocket() *socket {
	p.t.Helper()
	conn, response, err := new(websocket.Dialer).DialContext(p.t.Context(), "ws://"+p.address+"/ws/status", nil)
	must(p.t, err)
	defer response.Body.Close()
	p.t.Cleanup(func() { _ = conn.Close() })
	return &socket{t: p.t, conn: conn}
}

// next reads one push, which may not be older than the one before.
func (s *socket) next() status.StateChanged {
	s.t.Helper()
	must(s.t, s.conn.SetReadDeadline(time.Now().Add(testenv.Patience)))
	_, message, err := s.conn.ReadMessage()
	if err != nil {
		s.t.Fatalf("wait for a push: %v", err)
	}
	s.heard.Write(message)

	update := decode[status.Update](s.t, string(message))
	wantEqual(s.t, "the event", update.Event, "system:status:update")
	revision := update.Payload.PublicStatus.Revision
	if revision < s.revision {
		s.t.Errorf("revision %d was pushed after %d", revision, s.revision)
	}
	s.revision = revision
	return update.Payload
}

// waitFor reads up to the next push with a state.
func (s *socket) waitFor(state status.State) status.StateChanged {
	s.t.Helper()
	return s.waitForView(func(view *status.PublicView) bool { return view.State == state })
}

// waitForView reads up to the next push whose view meets a condition.
func (s *socket) waitForView(holds func(*status.PublicView) bool) status.StateChanged {
	s.t.Helper()
	for deadline := time.Now().Add(testenv.Patience); time.Now().Before(deadline); {
		if push := s.next(); holds(push.PublicStatus) {
			return push
		}
	}
	s.t.Fatalf("waited %v for a push that did not come", testenv.Patience)
	return status.StateChanged{}
}
