package e2e

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/statusportal/portal/internal/testenv"
)

const moduleRoot = ".."

// binary is the path of the portal, built once for all tests.
var binary string

func TestMain(m *testing.M) {
	code, err := buildAndRun(m)
	if err != nil {
		fmt.Fprintln(os.Stderr, "e2e:", err)
	}
	os.Exit(code)
}

func buildAndRun(m *testing.M) (code int, err error) {
	folder, err := os.MkdirTemp("", "portal-e2e-")
	if err != nil {
		return 1, err
	}
	defer func() { _ = os.RemoveAll(folder) }()

	// Without -trimpath, the build reuses most of what "go test" has compiled.
	binary = filepath.Join(folder, "portal")
	build := exec.Command("go", "build", "-buildvcs=false", "-o", binary, "./cmd/portal")
	build.Dir, build.Env = moduleRoot, append(os.Environ(), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		return 1, fmt.Errorf("build the portal: %w\n%s", err, output)
	}
	return testenv.Run(m), nil
}

// dependOnSources lists the module's folders. "go test" cannot see what a child
// process compiles, and would otherwise report a cached pass for changed code.
// It notes only what is read while tests run, so TestMain is too early.
var dependOnSources = sync.OnceValue(func() error {
	return filepath.WalkDir(moduleRoot, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && path != moduleRoot && (entry.Name() == "node_modules" || entry.Name()[0] == '.') {
			return fs.SkipDir
		}
		return err
	})
})

// portalCommand runs the binary in a folder, with only the variables given, so
// that no setting of the developer's own portal reaches it.
func portalCommand(t *testing.T, folder string, env []string, args ...string) *exec.Cmd {
	t.Helper()
	must(t, dependOnSources())
	cmd := exec.Command(binary, args...)
	cmd.Dir, cmd.Env = folder, append([]string{"TMPDIR=" + folder}, env...)
	return cmd
}

// output runs a command that must succeed, and returns its standard output, trimmed.
func output(t *testing.T, cmd *exec.Cmd) string {
	t.Helper()
	var stderr strings.Builder
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s%s", cmd, err, stdout, &stderr)
	}
	return strings.TrimSpace(string(stdout))
}
