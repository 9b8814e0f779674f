package handlers_test

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/service"
)

// patience only bounds a test that fails.
const patience = 20 * time.Second

// dial returns no connection if the upgrade is refused.
func dial(t *testing.T, server *httptest.Server, path string, header http.Header) (*websocket.Conn, response) {
	t.Helper()
	conn, answer, err := new(websocket.Dialer).DialContext(t.Context(), "ws"+strings.TrimPrefix(server.URL, "http")+path, header)
	if answer == nil {
		t.Fatal(err)
	}
	defer answer.Body.Close()
	body, err := io.ReadAll(answer.Body)
	must(t, err)
	if conn != nil {
		t.Cleanup(func() { _ = conn.Close() })
	}
	return conn, response{status: answer.StatusCode, header: answer.Header, body: string(body)}
}

func mustDial(t *testing.T, server *httptest.Server, path string, header http.Header) *websocket.Conn {
	t.Helper()
	conn, answer := dial(t, server, path, header)
	if conn == nil {
		t.Fatalf("the upgrade is refused with %d: %s", answer.status, answer.body)
	}
	return conn
}

func readText(t *testing.T, conn *websocket.Conn) string {
	t.Helper()
	must(t, conn.SetReadDeadline(time.Now().Add(patience)))
	_, text, err := conn.ReadMessage()
	must(t, err)
	return string(text)
}

func TestSocketsFollowEveryChangeFromAnyOrigin(t *testing.T) {
	eachPrefix(t, func(t *testing.T, prefix string) {
		p := newPortal(t, setup{})
		conn, answer := dial(t, p.listen(), prefix+"/ws/status", http.Header{"Origin": {"https://app.example"}})
		if answer.check(t, want{status: 101, headers: headers{"Set-Cookie": "", status.StateHeader: "operational"}}); conn == nil {
			return
		}
		hears := func(previous, current status.State, text string) {
			t.Helper()
			var got status.Update
			message := readText(t, conn)
			must(t, json.Unmarshal([]byte(message), &got))
			if change := got.Payload; got.Event != "system:status:update" || change.PreviousState != previous || change.CurrentState != current ||
				change.PublicStatus.Revision != p.view().Revision || change.UIContract.State != current || !strings.Contains(message, text) {
				t.Errorf("got %s, want %s to %s with %q", message, previous, current, text)
			}
		}
		hears(status.Operational, status.Operational, "components")
		p.submit(service.Pause{Scope: "trading", Reason: "Q&A <5 s"})
		hears(status.Operational, status.Paused, "Q&A <5 s")
		p.submit(service.Degrade{ComponentID: "cache", Reason: "Slow"})
		hears(status.Paused, status.Paused, "Slow")
		p.submit(service.Resume{Scope: "trading"})
		hears(status.Paused, status.Degraded, `"pausedScopes":[]`)
	})
}

func TestPushesAreCompressedForClientsThatCanInflateThem(t *testing.T) {
	const (
		offer  = "permessage-deflate; client_max_window_bits"
		webKit = "Mozilla/5.0 AppleWebKit/605.1.15 (KHTML, like Gecko) "
	)
	server := newPortal(t, setup{}).listen()
	for name, row := range map[string]struct {
		agent, offer string
		isCompressed bool
	}{
		"Chromium":         {webKit + "Chrome/140.0.0.0 Safari/537.36", offer, true},
		"Firefox":          {"Mozilla/5.0 Gecko/20100101 Firefox/140.0", "permessage-deflate", true},
		"Safari":           {webKit + "Version/17.0 Safari/605.1.15", offer, false},
		"Chrome on iOS":    {webKit + "CriOS/140.0.0.0 Mobile/15E148 Safari/604.1", offer, false},
		"an app on iOS":    {"Shop/1 CFNetwork/1490.0.4 Darwin/23.2.0", offer, false},
		"a smaller window": {"", "permessage-deflate; server_max_window_bits=10", false},
		"no offer":         {"", "", false},
	} {
		t.Run(name, func(t *testing.T) {
			// The dialer refuses the header in its canonical spelling.
			conn, answer := dial(t, server, "/ws/status", http.Header{"User-Agent": {row.agent}, "sec-websocket-extensions": {row.offer}})
			if got := answer.header.Get("Sec-Websocket-Extensions"); conn == nil || (got != "") != row.isCompressed {
				t.Fatalf("got %d with the extensions %q", answer.status, got)
			}
			if greeting := readText(t, conn); !json.Valid([]byte(greeting)) {
				t.Errorf("the greeting is %q", greeting)
			}
		})
	}
}
