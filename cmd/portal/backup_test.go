package main

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/statusportal/portal/internal/testenv"
)

// backedUp gives a shell an operator and a token, and returns the path of its backup.
func (sh *shell) backedUp() string {
	sh.t.Helper()
	sh.succeeds("a password for tests\n", "user", "add", "oncall@acme.example", "--role", "ADMIN")
	sh.succeeds("", "token", "create", "deploys", "--role", "SERVICE")
	path := filepath.Join(sh.t.TempDir(), "portal.backup")
	sh.succeeds("", "backup", path)
	return path
}

func contentAt(t *testing.T, path string) []byte {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return content
}

func wantSaid(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

func TestBackupCreatesNoDatabase(t *testing.T) {
	path := filepath.Join(t.TempDir(), "portal.backup")
	sh := newShell(t)
	sh.fails("FILE is required", "", "backup")
	sh.fails("there is no database at", "", "backup", path)

	sh.vars["PORTAL_DATABASE_URL"] = testenv.PostgresDatabase(t)
	sh.fails("--without-key", "", "backup", path)
	sh.vars["PORTAL_SECRET_KEY"] = randomKey()
	for range 2 {
		sh.fails("no portal has used this database", "", "backup", path)
	}
	if left, _ := os.ReadDir(filepath.Dir(path)); len(left) > 0 || !isMissing(sh.vars["PORTAL_DATA"]) {
		t.Errorf("a backup that failed left %v or a data folder", left)
	}
}

func TestBackupReplacesOnlyABackupAndOnlyWhenTold(t *testing.T) {
	sh := newShell(t)
	path := sh.backedUp()
	first := contentAt(t, path)
	sh.succeeds("", "token", "revoke", "deploys")
	sh.fails("replace it with --force", "", "backup", path)
	sh.fails("is not a backup", "", "backup", "--force", secretKeyPath(sh.vars["PORTAL_DATA"]))
	sh.fails("is not a plain file", "", "backup", "--force", t.TempDir())
	sh.fails("no such file or directory", "", "backup", filepath.Join(t.TempDir(), "missing", "portal.backup"))
	if !bytes.Equal(contentAt(t, path), first) {
		t.Error("the backup was replaced without --force")
	}

	wantSaid(t, sh.succeeds("", "backup", "--force", path).stderr, "secret.key", "portal.yaml", "subscribers' addresses")
	if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o600 || bytes.Equal(contentAt(t, path), first) {
		t.Errorf("want a new backup of mode 0600, got %v, %v", info, err)
	}
}

func TestRestoreWithoutTheKeyNamesBothWaysOut(t *testing.T) {
	old := newShell(t)
	path := old.backedUp()
	onEachDatabase(t, func(t *testing.T, sh *shell) {
		key := sh.vars["PORTAL_SECRET_KEY"]
		for _, sh.vars["PORTAL_SECRET_KEY"] = range []string{"", randomKey(), key} {
			wantSaid(t, sh.fails("nothing was restored", "", "restore", path).stderr, "PORTAL_SECRET_KEY", "--new-key")
		}
		if !isMissing(sh.vars["PORTAL_DATA"]) {
			t.Error("a restore that was refused created the data folder")
		}

		wantSaid(t, sh.succeeds("", "restore", "--new-key", path).stderr, "portal user reset")
		wantSaid(t, sh.succeeds("another password for tests\n", "user", "reset", "oncall@acme.example").stdout, "otpauth://")
		sh.fails("is not empty", "", "restore", "--new-key", path)
	})
}

func TestALostKeyIsReplacedThroughAPipe(t *testing.T) {
	old := newShell(t)
	path := old.backedUp()
	keyPath := secretKeyPath(old.vars["PORTAL_DATA"])
	if err := os.Remove(keyPath); err != nil {
		t.Fatal(err)
	}
	old.fails("--without-key", "", "backup", "-")
	old.fails("is not empty", "", "restore", "--new-key", path)
	if !isMissing(keyPath) {
		t.Error("a key was generated for a database that has another")
	}

	content, sh := old.succeeds("", "backup", "--without-key", "-").stdout, newShell(t)
	sh.fails("cut off or damaged", content[:len(content)-9], "restore", "--new-key", "-")
	sh.succeeds(content, "restore", "--new-key", "-")
	wantSaid(t, sh.succeeds("", "token", "list").stdout, "deploys")
}
