package e2e

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/testenv"
)

// A remoteHost is another machine, from which commands drive a portal.
type remoteHost struct {
	t      *testing.T
	folder string
	env    []string
}

// remoteHost has a broken portal.yaml, which no command may read, and checks that none leaves a file.
func (p *portal) remoteHost(env ...string) remoteHost {
	p.t.Helper()
	h := remoteHost{t: p.t, folder: p.t.TempDir(), env: append([]string{"PATH=" + os.Getenv("PATH"), "PORTAL_URL=" + p.url("")}, env...)}
	must(p.t, os.WriteFile(filepath.Join(h.folder, "portal.yaml"), []byte("{"), 0o600))
	p.t.Cleanup(func() {
		if entries, err := os.ReadDir(h.folder); err != nil || len(entries) != 1 {
			p.t.Errorf("the commands left %v (%v)", entries, err)
		}
	})
	return h
}

func (p *portal) remoteAdmin() remoteHost { return p.remoteHost("PORTAL_TOKEN=" + p.adminToken()) }

func (h remoteHost) command(args ...string) *exec.Cmd {
	return portalCommand(h.t, h.folder, h.env, args...)
}

func (h remoteHost) succeeds(args ...string) string {
	h.t.Helper()
	return output(h.t, h.command(args...))
}

func (h remoteHost) exits(code int, args ...string) (printed string) {
	h.t.Helper()
	process := testenv.StartProcess(h.t, h.command(args...))
	wantEqual(h.t, "the exit status of "+strings.Join(args, " "), process.Wait(), code)
	return process.Output()
}

// startRun returns once its command runs. That exits 0 when its input is closed.
func (h remoteHost) startRun() (run *testenv.Process, input io.Closer, windowID string) {
	h.t.Helper()
	cmd := h.command(lockedScript("echo started; exec cat")...)
	input, err := cmd.StdinPipe()
	must(h.t, err)
	run = testenv.StartProcess(h.t, cmd)
	return run, input, run.WaitForOutput(`Maintenance (\S+) locks writes.*\nstarted`)
}

func lockedScript(script string) []string {
	return []string{"maintenance", "run", "--reason", "Migrating", "--settle", "0", "--", "sh", "-c", script}
}

func (p *portal) windowIDs() (ids []string) {
	for _, window := range p.publicView().MaintenanceWindows {
		ids = append(ids, window.ID)
	}
	return ids
}

func TestRemoteCommands(t *testing.T) {
	t.Parallel()
	p := startPortal(t, setup{})
	p.writeFile("token", output(t, p.command("token", "create", "deploys", "--role", "ADMIN"))+"\n")
	admin, deploy, visitor := p.remoteAdmin(), p.remoteHost("PORTAL_TOKEN_FILE="+filepath.Join(p.folder, "token")), p.remoteHost()

	wantText(t, "status", visitor.succeeds("status"), "operational: ")
	wantText(t, "pause", admin.succeeds("pause", "Trading", "--reason", "Checking"), "trading is paused until resumed: Checking")
	wantText(t, "a shorter pause", deploy.succeeds("pause", "trading", "--reason", "Deploying", "--for", "5m"), "until resumed", "longer than you asked")

	started := admin.succeeds("maintenance", "start", "--reason", "Upgrading", "--for", "1h")
	wantText(t, "start", started, "locks writes until 2", "Also in force:\n  trading is paused")
	wantNoText(t, "start", started, "longer")
	wantText(t, "status in maintenance", visitor.succeeds("status"), "maintenance: ", "Upgrading", "trading is paused")
	view := decode[status.PublicView](t, visitor.succeeds("status", "--json"))
	wantEqual(t, "the state", view.State, status.Maintenance)

	wantText(t, "resume", admin.succeeds("resume", "trading", "--reason", "Fine"), "Still in force:\n  Maintenance "+view.MaintenanceWindow.ID)
	admin.exits(1, "maintenance", "clear", "--id", "")
	wantText(t, "clearing an unknown id", admin.succeeds("maintenance", "clear", "--id", "mw-0"), "Still in force")
	cleared := decode[status.OperatorView](t, admin.succeeds("maintenance", "clear", "--json"))
	wantEqual(t, "the state", cleared.State, status.Operational)
}

func TestRemoteSpanCountsFromThePortalsClock(t *testing.T) {
	t.Parallel()
	asked := make(chan string, 1)
	mock := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if body, _ := io.ReadAll(r.Body); len(body) > 0 {
			asked <- string(body)
		}
		w.Header().Set("Date", "Mon, 01 Jan 2001 12:00:20 GMT")
		_, _ = io.WriteString(w, `{"state":"paused","generatedAt":"2001-01-01T12:00:00Z","pausedScopes":[{"scope":"all"}],"capabilities":{}}`)
	}))
	defer mock.Close()
	output(t, portalCommand(t, t.TempDir(), []string{"PORTAL_URL=" + mock.URL, "PORTAL_TOKEN=any"}, "pause", "all", "--reason", "x", "--for", "30m"))
	wantText(t, "the request", <-asked, `"expiresAt":"2001-01-01T12:30:21Z"`)
}

func TestRemoteFailuresChangeNothing(t *testing.T) {
	t.Parallel()
	p := startPortal(t, setup{})
	admin, script := p.remoteAdmin(), lockedScript("echo RAN")
	maintainer := p.remoteHost("PORTAL_TOKEN=" + output(t, p.command("token", "create", "reader", "--role", "MAINTAINER")))
	tests := []struct {
		host remoteHost
		args []string
		want string
	}{
		{admin, strings.Fields("pause --reason x"), "name a scope"},
		{admin, strings.Fields("pause trading"), "--reason is required"},
		{admin, strings.Fields("pause tradin --reason x"), "scope must be one of"},
		{admin, strings.Fields("pause all --reason x --for 30"), "such as 30m"},
		{admin, strings.Fields("pause all --reason x --data elsewhere"), "name the portal with --url"},
		{admin, []string{"status", "--url", p.url("/elsewhere")}, "404"},
		{admin, strings.Fields("maintenance run --reason x"), "name a command"},
		{admin, strings.Fields("maintenance run --reason x -- ./missing"), "nothing was locked"},
		{admin, strings.Fields("maintenance run --reason x --settle -1s -- true"), "must not be negative"},
		{p.remoteHost(), script, "PORTAL_TOKEN is not set"},
		{p.remoteHost("PORTAL_TOKEN=wrong"), script, "does not accept PORTAL_TOKEN"},
		{p.remoteHost("PORTAL_TOKEN=a", "PORTAL_TOKEN_FILE=b"), script, "keep one"},
		{p.remoteHost("PORTAL_TOKEN_FILE=missing"), script, "PORTAL_TOKEN_FILE cannot be read"},
		{maintainer, script, "must be an ADMIN's"},
	}
	for _, test := range tests {
		printed := test.host.exits(1, test.args...)
		wantText(t, strings.Join(test.args, " "), printed, "portal: ", test.want)
		wantNoText(t, "the output", printed, "RAN")
	}
	wantEqual(t, "the history", p.triggers(), []status.Trigger{status.SystemInit})
}

func TestRemoteRunsOverlap(t *testing.T) {
	t.Parallel()
	p := startPortal(t, setup{})
	admin := p.remoteAdmin()
	first, firstInput, _ := admin.startRun()
	theirs := p.change("/status/maintenance", fields{"reason": "Cabling", "estimatedEndAt": fromNow(time.Hour)})
	second, secondInput, secondID := admin.startRun()

	must(t, firstInput.Close())
	wantEqual(t, "the first exit status", first.Wait(), 0)
	wantText(t, "the first output", first.Output(), "Still in force", secondID)
	wantEqual(t, "the windows", p.windowIDs(), []string{theirs.WindowID, secondID})

	must(t, secondInput.Close())
	wantEqual(t, "the second exit status", second.Wait(), 0)
	wantEqual(t, "what is left", p.publicView().MaintenanceWindows, theirs.MaintenanceWindows[1:])
}

func TestRemoteRunLocksAndKeepsItsToken(t *testing.T) {
	t.Parallel()
	p := startPortal(t, setup{})
	printed := p.remoteAdmin().succeeds(lockedScript("'" + binary + "' status; env")...)
	wantText(t, "the command's output", printed, "maintenance: ", "PORTAL_URL=")
	wantNoText(t, "the command's output", printed, "PORTAL_TOKEN", p.adminToken(), "Cleared")
	wantEqual(t, "the state", p.publicView().State, status.Operational)
}

func TestRemoteRunLeavesTheLockUnlessItSucceeds(t *testing.T) {
	t.Parallel()
	p := startPortal(t, setup{})
	admin := p.remoteAdmin()
	printed := admin.exits(7, lockedScript("exit 7")...)
	ids := p.windowIDs()
	wantText(t, "a failure", printed, "Writes stay locked", "portal maintenance clear --id "+strings.Join(ids, ",")+"\n")

	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM} {
		run, _, id := admin.startRun()
		wantEqual(t, "the exit status", run.Stop(signal), 128+int(signal))
		wantText(t, signal.String(), run.Output(), "portal maintenance clear --id "+id)
		ids = append(ids, id)
	}
	wantEqual(t, "the windows", p.windowIDs(), ids)

	run, input, id := admin.startRun()
	p.kill()
	must(t, input.Close())
	wantEqual(t, "the exit status with the portal gone", run.Wait(), 1)
	wantText(t, "the output", run.Output(), "the command succeeded", "portal maintenance clear --id "+id)
	printed = admin.exits(1, lockedScript("echo RAN")...)
	wantText(t, "a run with the portal gone", printed, "the command was not run")
	wantNoText(t, "a run with the portal gone", printed, "RAN")
}

func TestRemoteRunFailsIfItsWindowIsCleared(t *testing.T) {
	t.Parallel()
	p := startPortal(t, setup{})
	admin := p.remoteAdmin()
	cleared, clearedInput, clearedID := admin.startRun()
	killed, _, killedID := admin.startRun()
	admin.succeeds("maintenance", "clear", "--id", clearedID)
	admin.succeeds("maintenance", "clear", "--id", killedID)

	must(t, clearedInput.Close())
	wantEqual(t, "the exit statuses", []int{cleared.Wait(), killed.Stop(syscall.SIGTERM)}, []int{1, 128 + int(syscall.SIGTERM)})
	for _, run := range []*testenv.Process{cleared, killed} {
		wantText(t, "the output", run.Output(), "writes may have got through")
		wantNoText(t, "the output", run.Output(), "Writes stay locked")
	}
	wantEqual(t, "the windows left", len(p.windowIDs()), 0)
}

func TestRemoteRunInterruptedWhileSettlingClearsItsWindow(t *testing.T) {
	t.Parallel()
	p := startPortal(t, setup{})
	run := testenv.StartProcess(t, p.remoteAdmin().command(strings.Fields("maintenance run --reason x --settle 1h -- echo RAN")...))
	id := run.WaitForOutput(`Maintenance (\S+) locks writes`)
	wantEqual(t, "the exit status", run.Stop(syscall.SIGTERM), 1)
	wantText(t, "the output", run.Output(), "Cleared "+id, "the command was not run")
	wantNoText(t, "the output", run.Output(), "RAN")
	wantEqual(t, "the state", p.publicView().State, status.Operational)
}

func TestRemoteStatusKeepsAnnouncementsApart(t *testing.T) {
	t.Parallel()
	p := startPortal(t, setup{})
	p.change("/status/degradation", fields{"componentId": "oracle", "reason": "Slow"})
	later := p.change("/status/maintenance", fields{"reason": "Cabling", "scheduledStartAt": fromNow(72 * time.Hour), "estimatedEndAt": fromNow(73 * time.Hour)})
	wantText(t, "status", p.remoteHost().succeeds("status"), "oracle has degraded performance: Slow\nAnnounced:\n  Maintenance "+later.WindowID)
}

func TestRemoteHelpHidesTheServersFlags(t *testing.T) {
	t.Parallel()
	help := func(command string) string {
		return output(t, portalCommand(t, t.TempDir(), nil, strings.Fields(command+" --help")...))
	}
	flags := []string{"--data ", "--listen", "--config", "--database-url", "--base-url"}
	wantText(t, "serve", help("serve"), flags...)
	for _, command := range []string{"status", "pause", "resume", "maintenance", "maintenance start", "maintenance clear", "maintenance run"} {
		wantNoText(t, command, help(command), flags...)
	}
}
