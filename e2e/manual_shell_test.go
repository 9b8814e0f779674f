package e2e

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/statusportal/portal/internal/testenv"
)

// everydayPrograms and the portal are all that a terminal has, unless a plan adds to them.
// So a new block with sudo or docker in it fails, and leaves the machine alone.
var everydayPrograms = []string{"cat", "cp", "curl", "grep", "ln", "mkdir", "mktemp", "mv", "rm", "sed", "sleep"}

// A terminal is one bash, in which a reader types the commands of a page.
type terminal struct {
	t       *testing.T
	folder  string
	keys    io.Writer
	reports *bufio.Scanner
	kill    func()
}

// An outcome is what one command did.
type outcome struct {
	printed string
	failed  bool
	// statuses are those of the answers that curl got.
	statuses []string
}

// openTerminal starts in an empty folder. All that it has started is killed when the test ends.
func openTerminal(t *testing.T, programs, env []string) *terminal {
	t.Helper()
	must(t, dependOnSources())
	root, err := filepath.Abs(moduleRoot)
	must(t, err)
	folder, scratch, bin := t.TempDir(), t.TempDir(), t.TempDir()
	for _, name := range programs {
		must(t, os.Symlink(testenv.Program(t, name), filepath.Join(bin, name)))
	}
	must(t, os.Symlink(binary, filepath.Join(bin, "portal")))

	goTool := testenv.Program(t, "go")
	modules, err := exec.CommandContext(t.Context(), goTool, "env", "GOMODCACHE").Output()
	must(t, err)

	standIns := filepath.Join(root, "e2e", "testdata", "manual")
	// A host that escaped the check of the text gets no further than this proxy, which refuses.
	nowhere := "http://" + testenv.ReserveAddress(t)
	bash := exec.Command(testenv.Program(t, "bash"), "--norc", "--noprofile")
	bash.Dir, bash.SysProcAttr = folder, &syscall.SysProcAttr{Setpgid: true}
	bash.Env = append([]string{
		"PATH=" + bin + ":" + filepath.Join(standIns, "bin"), "HOME=" + scratch, "TMPDIR=" + scratch,
		"CLONE=" + root, "BUILT=" + filepath.Dir(binary), "BASH_ENV=" + filepath.Join(standIns, "terminal.bash"),
		"REAL_GO=" + goTool, "GOMODCACHE=" + strings.TrimSpace(string(modules)),
		"http_proxy=" + nowhere, "https_proxy=" + nowhere, "no_proxy=127.0.0.1,localhost",
	}, env...)
	keys, err := bash.StdinPipe()
	must(t, err)
	reports, err := bash.StdoutPipe()
	must(t, err)
	must(t, bash.Start())

	kill := func() { _ = syscall.Kill(-bash.Process.Pid, syscall.SIGKILL) }
	t.Cleanup(func() {
		kill()
		// Each of its processes holds the pipe, so none writes to the folders after this.
		_, _ = io.Copy(io.Discard, reports)
		_ = bash.Wait()
	})
	return &terminal{t: t, folder: folder, keys: keys, reports: bufio.NewScanner(reports), kill: kill}
}

func (term *terminal) enter(command string) (got outcome) {
	term.t.Helper()
	defer time.AfterFunc(testenv.Patience, term.kill).Stop()
	screen := filepath.Join(term.t.TempDir(), "screen")
	_, err := fmt.Fprintf(term.keys, "eval %s </dev/null >>%s 2>&1; report done\n", quoted(command), quoted(screen))
	must(term.t, err)

	for term.reports.Scan() && term.reports.Text() != "done" {
		if status, ok := strings.CutPrefix(term.reports.Text(), "status "); ok {
			got.statuses = append(got.statuses, status)
		} else {
			got.failed = true
		}
	}
	printed, err := os.ReadFile(screen)
	must(term.t, err)
	if term.reports.Text() != "done" {
		term.t.Fatalf("%s\nended the shell, or took over %v:\n%s", command, testenv.Patience, printed)
	}
	got.printed = string(printed)
	return got
}

func quoted(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }

func writeFiles(t *testing.T, folder string, files map[string]string) {
	t.Helper()
	for name, content := range files {
		path := filepath.Join(folder, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o700))
		must(t, os.WriteFile(path, []byte(content), 0o600))
	}
}
