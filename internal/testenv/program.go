package testenv

import (
	"os"
	"os/exec"
	"testing"
)

// RequireAllVariable names the environment variable that, when set to 1, turns
// a skip for a missing program into a failure.
const RequireAllVariable = "PORTAL_TEST_REQUIRE_ALL"

// RequireAll reports whether [RequireAllVariable] is set.
func RequireAll() bool {
	return os.Getenv(RequireAllVariable) == "1"
}

// Program returns the path of the named program. If it is not on PATH, the
// test ends as in [Missing].
func Program(tb testing.TB, name string) string {
	tb.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Missing(tb, name)
	}
	return path
}

// Missing ends a test that needs something which is not installed. The test is
// skipped, or fails if [RequireAllVariable] is set.
func Missing(tb testing.TB, name string) {
	tb.Helper()
	if RequireAll() {
		tb.Fatalf("%s is not installed, and %s=1 forbids skipping", name, RequireAllVariable)
	}
	tb.Skipf("%s is not installed", name)
}
