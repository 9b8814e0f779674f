package e2e

import (
	"io"
	"net"
	"net/http"
	"os"
	"syscall"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/testenv"
	"github.com/statusportal/portal/internal/testenv/browser"
)

func TestServeStopsCleanlyOnSIGTERM(t *testing.T) {
	t.Parallel()
	onEachDatabase(t, func(t *testing.T, database setup) {
		p := startPortal(t, database)
		p.change("/pause-control/activate", fields{"scope": "trading", "reason": "A break."})
		pushes := p.openSocket()
		pushes.waitFor(status.Paused)

		wantEqual(t, "the exit code", p.process().Stop(syscall.SIGTERM), 0)
		wantNoText(t, "the log", p.log(), "level=WARN", "level=ERROR")

		must(t, pushes.conn.SetReadDeadline(time.Now().Add(testenv.Patience)))
		if _, message, err := pushes.conn.ReadMessage(); !websocket.IsCloseError(err, websocket.CloseServiceRestart) {
			t.Errorf("the socket got %q and %v, want to be told to come back", message, err)
		}

		p.start()
		wantEqual(t, "the state after a new start", p.publicView().State, status.Paused)
	})
}

func TestASlowSenderDoesNotMakeAStopFail(t *testing.T) {
	t.Parallel()
	p := startPortal(t, setup{})
	conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", p.address)
	must(t, err)
	defer conn.Close()
	_, err = io.WriteString(conn, "POST /gate/job HTTP/1.1\r\nHost: portal\r\nContent-Length: 100\r\nExpect: 100-continue\r\n\r\n")
	must(t, err)
	// The portal asks for the body once its handler reads.
	_, err = conn.Read(make([]byte, 1))
	must(t, err)

	p.process().Signal(syscall.SIGTERM)
	p.process().WaitForOutput("are cut off")
	wantEqual(t, "the exit code", p.process().Wait(), 0)
}

func TestASecondPortalIsRefusedTheDataFolder(t *testing.T) {
	t.Parallel()
	p := startPortal(t, setup{})
	wantRefusal(t, testenv.StartProcess(t, p.command("serve", "--listen", "127.0.0.1:0")), "a portal is running with the data folder")
}

func TestDemoSignsInAsPrintedAndLeavesNothing(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	demo := testenv.StartProcess(t, portalCommand(t, folder, nil, "demo", "--listen", "127.0.0.1:0"))
	demo.WaitForOutput("msg=serving")
	printed := func(label string) string { return demo.WaitForOutput(label + `\s+(\S+)`) }

	console := browser.Start(t)
	console.Visit(printed("Console"))
	fillCredentials(console, printed("Email"), printed("Password"), printed("once each:"))
	console.ClickButton("Sign in")
	console.WaitForText("Make a change")

	got, err := send(t.Context(), http.MethodGet, printed("Page")+"status/operator", printed("API token"), nil)
	must(t, err)
	if history := decode[status.OperatorView](t, got.body).StateHistory; len(history) < 2 {
		t.Errorf("the printed token shows no sample history: %s", got.body)
	}

	wantEqual(t, "the folders while it runs", countEntries(t, folder), 1)
	wantEqual(t, "the exit code", demo.Stop(os.Interrupt), 0)
	wantEqual(t, "the folders that are left", countEntries(t, folder), 0)
}

func TestDemoRefusesToListenBeyondLoopback(t *testing.T) {
	t.Parallel()
	// No machine has these documentation addresses, so a demo that tried to bind first would fail in other words.
	for _, address := range []string{"192.0.2.1:8080", "[2001:db8::1]:8080"} {
		folder := t.TempDir()
		demo := testenv.StartProcess(t, portalCommand(t, folder, nil, "demo", "--listen", address))

		wantEqual(t, "the exit code for "+address, demo.Wait(), 1)
		wantText(t, "the refusal of "+address, demo.Output(), "loopback only")
		wantNoText(t, "the refusal of "+address, demo.Output(), "Password")
		wantEqual(t, "the folders that are left", countEntries(t, folder), 0)
	}
}

func countEntries(t *testing.T, folder string) int {
	t.Helper()
	entries, err := os.ReadDir(folder)
	must(t, err)
	return len(entries)
}
