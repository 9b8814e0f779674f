package testenv

import (
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
)

// debianPostgres is where Debian and Ubuntu keep the server, off PATH.
const debianPostgres = "/usr/lib/postgresql/*/bin/postgres"

// postgresPrograms returns the directory that holds postgres and initdb.
func postgresPrograms(tb testing.TB) string {
	tb.Helper()
	candidates, _ := filepath.Glob(debianPostgres) // Only a malformed pattern fails.
	if onPath, err := exec.LookPath("postgres"); err == nil {
		candidates = append(candidates, onPath)
	}
	// Backward puts PATH first, and then the newest version.
	for _, postgres := range slices.Backward(candidates) {
		dir := filepath.Dir(postgres)
		if _, err := exec.LookPath(filepath.Join(dir, "initdb")); err == nil {
			return dir
		}
	}
	Missing(tb, "PostgreSQL")
	return ""
}
