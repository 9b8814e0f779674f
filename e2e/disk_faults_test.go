package e2e

import (
	"crypto/rand"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/testenv"
)

// wantOnlyPauses also checks that the history has each of them once.
func wantOnlyPauses(t *testing.T, p *portal, scopes ...string) {
	t.Helper()
	wantEqual(t, "the paused scopes", len(p.waitForStale(false).PausedScopes), len(scopes))
	view, entries := p.operatorView(), 0
	for _, scope := range scopes {
		if _, isPaused := view.Pause(scope); !isPaused {
			t.Errorf("%s is not paused", scope)
		}
	}
	for _, trigger := range p.triggers() {
		if trigger == status.PauseActivated {
			entries++
		}
	}
	wantEqual(t, "the pauses in the history", entries, len(scopes))
}

func (p *portal) tryToPause(scope string) answer {
	p.t.Helper()
	return p.asAdmin(http.MethodPost, "/pause-control/activate", fields{"scope": scope, "reason": "A break."})
}

func TestFullDiskUnderSQLite(t *testing.T) {
	t.Parallel()
	disk := testenv.MountDisk(t)
	p := startPortal(t, setup{env: []string{"PORTAL_DATA=" + filepath.Join(disk.Path, "data")}})
	wantAnswer(t, "a pause", p.tryToPause("oracle"), http.StatusOK)
	// Again and again, as a file that was being replaced gives its room back.
	testenv.WaitUntil(t, "a write is refused", func() bool {
		disk.Fill()
		return p.asAdmin(http.MethodPost, "/api/v1/incident-templates", fields{"name": rand.Text()}).code == http.StatusServiceUnavailable
	})

	refusal := p.tryToPause("trading")
	wantAnswer(t, "a pause on the full disk", refusal, http.StatusServiceUnavailable)
	if !strings.Contains(refusal.body, "is full") {
		t.Errorf("the refusal does not name the full disk: %s", refusal.body)
	}
	p.process().WaitForOutput("disk is full")
	disk.Fill()
	wantEqual(t, "the state", p.publicView().State, status.Degraded)
	wantRefusal(t, testenv.StartProcess(t, p.command("token", "create", "--name", "more", "--role", "ADMIN")), "The disk is full")
	wantRefusal(t, testenv.StartProcess(t, p.command("backup", filepath.Join(disk.Path, "portal.backup"))), "no backup was made", "no space left")
	output(t, p.command("backup", "elsewhere.backup"))
	restore := p.command("restore", "--new-key", "--data", filepath.Join(disk.Path, "second"), "elsewhere.backup")
	wantRefusal(t, testenv.StartProcess(t, restore), "nothing was restored", "no space left")

	p.restart()
	p.process().WaitForOutput("disk is full|no space left")
	wantEqual(t, "the paused scopes after a restart", len(p.publicView().PausedScopes), 1)

	disk.Free()
	p.waitForStale(false)
	wantAnswer(t, "a pause once there is room", p.tryToPause("defi"), http.StatusOK)
	p.restart()
	wantOnlyPauses(t, p, "oracle", "defi")

	// After a clean stop, SQLite needs room even to read.
	p.process().Stop(syscall.SIGTERM)
	disk.Fill()
	wantRefusal(t, testenv.StartProcess(t, p.command("serve")), "The disk is full")
	disk.Free()
	p.start()
	wantOnlyPauses(t, p, "oracle", "defi")
}

func TestFullDataFolderBesidePostgreSQL(t *testing.T) {
	t.Parallel()
	disk := testenv.MountDisk(t)
	p := startPortal(t, setup{postgres: testenv.PostgresDatabase(t), env: []string{"PORTAL_DATA=" + disk.Path}})
	wantAnswer(t, "a pause", p.tryToPause("oracle"), http.StatusOK)
	p.kill()
	disk.Fill()
	p.start()
	wantAnswer(t, "a pause that cannot be saved on disk", p.tryToPause("defi"), http.StatusOK)
	p.process().WaitForOutput(`cannot save the status.*no space left`)
	p.restart()
	wantOnlyPauses(t, p, "oracle", "defi")
}

func TestCorruptSavedFilesBesideSQLite(t *testing.T) {
	t.Parallel()
	p := startPortal(t, setup{})
	wantAnswer(t, "a pause", p.tryToPause("oracle"), http.StatusOK)
	p.process().Stop(syscall.SIGTERM)
	facts, err := os.ReadFile(p.path("data/facts.saved"))
	must(t, err)
	facts[len(facts)/2] ^= 1
	p.writeFile("data/facts.saved", string(facts))
	p.writeFile("data/credentials.saved", "")

	p.start()
	wantText(t, "the log", p.process().Output(), "cannot use the saved facts", "facts.saved", "credentials.saved", "damaged")
	wantOnlyPauses(t, p, "oracle")
	p.restart()
	wantNoText(t, "the log of the next start", p.process().Output(), "damaged")
}

// bound is [portal.command] for a user who has to heed the modes of files.
func (p *portal) bound(args ...string) *exec.Cmd {
	p.t.Helper()
	for _, folder := range []string{filepath.Dir(binary), filepath.Dir(p.folder)} {
		must(p.t, os.Chmod(folder, 0o711))
	}
	return testenv.Unprivileged(p.t, p.command(args...), p.folder)
}

// withMode changes the mode of a file until undo, or the end of the test.
func (p *portal) withMode(name string, mode os.FileMode) (undo func()) {
	p.t.Helper()
	info, err := os.Stat(p.path(name))
	must(p.t, err)
	must(p.t, os.Chmod(p.path(name), mode))
	undo = func() { must(p.t, os.Chmod(p.path(name), info.Mode())) }
	p.t.Cleanup(undo)
	return undo
}

func TestUnwritableDataFolderUnderSQLite(t *testing.T) {
	t.Parallel()
	const advice = "must be writable by the user who runs the portal"
	p := startPortal(t, setup{})
	wantAnswer(t, "a pause", p.tryToPause("oracle"), http.StatusOK)
	p.process().Stop(syscall.SIGTERM)

	undo := p.withMode("data", 0o500)
	for _, args := range [][]string{{"serve"}, {"token", "list"}, {"backup", "portal.backup"}, {"serve", "--data", "data/inside"}} {
		wantRefusal(t, testenv.StartProcess(t, p.bound(args...)), "data", "permission denied", advice)
	}
	undo()
	undo = p.withMode("data/portal.db", 0o400)
	wantRefusal(t, testenv.StartProcess(t, p.bound("serve")), "data/portal.db", "permission denied", advice)
	undo()

	must(t, os.Mkdir(p.path("fresh"), 0o500))
	wantRefusal(t, testenv.StartProcess(t, p.bound("serve", "--data", "fresh")), "fresh", "permission denied", advice)

	p.start()
	wantOnlyPauses(t, p, "oracle")
}

func TestUnwritableDataFolderBesidePostgreSQL(t *testing.T) {
	t.Parallel()
	p := startPortal(t, setup{postgres: testenv.PostgresDatabase(t)})
	wantAnswer(t, "a pause", p.tryToPause("oracle"), http.StatusOK)
	output(t, p.command("backup", "portal.backup"))
	p.kill()

	p.withMode("data", 0o500)
	p.runs = append(p.runs, testenv.StartProcess(t, p.bound("serve")))
	p.process().WaitForOutput("msg=serving")
	wantAnswer(t, "a pause that cannot be saved on disk", p.tryToPause("defi"), http.StatusOK)
	p.process().WaitForOutput(`cannot save the status.*folder data: permission denied`)
	wantOnlyPauses(t, p, "oracle", "defi")

	p.kill()
	// The saved files would outlive it.
	restore := p.bound("restore", "--database-url", testenv.PostgresDatabase(t), "portal.backup")
	wantRefusal(t, testenv.StartProcess(t, restore), "nothing was restored", ".saved: permission denied")
}
