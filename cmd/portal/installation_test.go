package main

import (
	"crypto/rand"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/internal/testenv"
)

// open holds the installation open until the test ends, as a running server would.
func (sh *shell) open() *installation {
	sh.t.Helper()
	inst, err := openInstallation(&cobra.Command{}, environment{stderr: io.Discard, lookupEnv: sh.lookupEnv})
	if err != nil {
		sh.t.Fatal(err)
	}
	sh.t.Cleanup(func() {
		if err := inst.close(); err != nil {
			sh.t.Error(err)
		}
	})
	return inst
}

func TestANewDataFolderIsPrivate(t *testing.T) {
	sh := newShell(t)
	sh.succeeds("", "token", "create", "--name", "first", "--role", "SERVICE")
	data := sh.vars["PORTAL_DATA"]
	for path, want := range map[string]fs.FileMode{data: 0o700, sqlitePath(data): 0o600, secretKeyPath(data): 0o600} {
		info, err := os.Stat(path)
		if err != nil {
			t.Fatal(err)
		}
		if got := info.Mode().Perm(); got != want {
			t.Errorf("%s has mode %v, want %v", path, got, want)
		}
	}
}

func TestAMistypedFolderIsNotTakenForAnEmptyPortal(t *testing.T) {
	sh := newShell(t)
	for _, args := range [][]string{
		{"token", "list"},
		{"token", "revoke", "deploys"},
		{"user", "list"},
		{"user", "remove", "ada@acme.example"},
		{"user", "reset", "ada@acme.example"},
	} {
		sh.fails("there is no database at", rand.Text()+"\n", args...)
	}
	if !isMissing(sh.vars["PORTAL_DATA"]) {
		t.Error("the folder was made")
	}
}

func TestAnotherKeyStopsTheCommand(t *testing.T) {
	onEachDatabase(t, func(_ *testing.T, sh *shell) {
		sh.succeeds("", "token", "create", "--name", "first", "--role", "SERVICE")
		sh.vars["PORTAL_SECRET_KEY"] = randomKey()
		sh.fails("the secret key does not match this database", "", "token", "list")
	})
}

func TestAForgottenKeyIsNotReplaced(t *testing.T) {
	sh := newShell(t)
	sh.vars["PORTAL_SECRET_KEY"] = randomKey()
	sh.succeeds("", "token", "create", "--name", "first", "--role", "SERVICE")

	delete(sh.vars, "PORTAL_SECRET_KEY")
	sh.fails("has no secret key: set PORTAL_SECRET_KEY", "", "token", "list")
	if !isMissing(secretKeyPath(sh.vars["PORTAL_DATA"])) {
		t.Error("a key was generated for a database that has another")
	}
}

func TestAnUnreachableDatabase(t *testing.T) {
	sh, address, password := newShell(t), testenv.FreeAddress(t), rand.Text()
	sh.vars["PORTAL_DATABASE_URL"], sh.vars["PORTAL_SECRET_KEY"] = "postgres://portal:"+password+"@"+address+"/portal", randomKey()

	got := sh.fails("cannot use PostgreSQL at "+address, "", "user", "list")
	if strings.Contains(got.stderr, password) || !strings.Contains(got.stderr, "connection refused") {
		t.Errorf("want the cause and no password, got %s", got.stderr)
	}
	if err := sh.open().prepare(t.Context()); fault.CodeOf(err) != fault.Unavailable {
		t.Errorf("prepare = %v, want an error that a server can wait out", err)
	}
}

func TestAWrongDatabasePassword(t *testing.T) {
	database, err := url.Parse(testenv.PostgresDatabase(t))
	if err != nil {
		t.Fatal(err)
	}
	sh, password := newShell(t), rand.Text()
	database.User = url.UserPassword(database.User.Username(), password)
	sh.vars["PORTAL_SECRET_KEY"] = randomKey()

	got := sh.fails("cannot use PostgreSQL at "+database.Host, "", "user", "list", "--database-url", database.String())
	if strings.Contains(got.stderr, password) || !strings.Contains(got.stderr, "password authentication failed") {
		t.Errorf("want the cause and no password, got %s", got.stderr)
	}
}

func TestABrokenConfigurationDoesNotStopARevocation(t *testing.T) {
	sh := newShell(t)
	sh.succeeds("", "token", "create", "--name", "leaked", "--role", "ADMIN")
	sh.vars["PORTAL_CONFIG"] = filepath.Join(t.TempDir(), "portal.yaml")
	if err := os.WriteFile(sh.vars["PORTAL_CONFIG"], []byte("pgae: {}"), 0o600); err != nil {
		t.Fatal(err)
	}
	if got := sh.succeeds("", "token", "revoke", "leaked"); !strings.Contains(got.stderr, "without the configuration") {
		t.Errorf("no warning in %q", got.stderr)
	}
}
