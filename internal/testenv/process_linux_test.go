package testenv_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/statusportal/portal/internal/testenv"
)

const crashVariable = "PORTAL_TEST_CRASH"

// The test runs a second copy of itself, which starts a server and crashes.
func TestFrozenPostgresDiesWithTheTestBinary(t *testing.T) {
	if os.Getenv(crashVariable) != "" {
		freezePostgresAndCrash(t)
	}
	t.Parallel()
	// Skip here for whatever the copy would skip for.
	testenv.Program(t, "pgrep")
	testenv.PostgresDatabase(t)

	crasher := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	crasher.Env = append(os.Environ(), crashVariable+"=1")
	output, crash := crasher.Output()
	data := string(output)
	if crash == nil || !strings.HasPrefix(data, filepath.Join(os.TempDir(), "portal-postgres-")) {
		t.Fatalf("the copy ended with %v, and printed:\n%s", crash, output)
	}
	t.Cleanup(func() { _ = os.RemoveAll(filepath.Dir(data)) })

	// The server removes its lock file last, once all its children are gone.
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(20 * time.Millisecond) {
		if _, err := os.Stat(filepath.Join(data, "postmaster.pid")); os.IsNotExist(err) {
			return
		}
		if time.Now().After(deadline) {
			t.Fatalf("the server in %s outlived its test binary", data)
		}
	}
}

func freezePostgresAndCrash(t *testing.T) {
	server := testenv.StartPostgres(t)
	var data string
	if err := connect(t, server.Database(t)).QueryRow(t.Context(), "SHOW data_directory").Scan(&data); err != nil {
		t.Fatal(err)
	}
	server.Freeze()
	fmt.Print(data)
	os.Exit(2) // Like a timeout, this runs no cleanups.
}
