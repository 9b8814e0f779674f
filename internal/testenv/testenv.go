// Package testenv gives tests real programs to work with: it finds them, and
// starts servers on free loopback ports. It runs on Unix-like systems.
//
// A test that needs a program which is not installed is skipped. With
// PORTAL_TEST_REQUIRE_ALL=1, as in CI, it fails instead.
package testenv

import (
	"fmt"
	"os"
	"testing"
)

// Main runs a package's tests, stops the servers that they shared, and exits.
// Call it from TestMain.
func Main(m *testing.M) {
	os.Exit(Run(m))
}

// Run is [Main] for a TestMain that has more to clean up. It returns the exit code.
func Run(m *testing.M) int {
	shared.managed = true
	code := m.Run()
	if err := shared.close(); err != nil {
		fmt.Fprintln(os.Stderr, "testenv:", err)
		code = 1
	}
	return code
}
