package main

import (
	"context"
	"crypto/rand"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/statusportal/portal/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

// A shell runs commands with its own variables and data folder.
type shell struct {
	t    *testing.T
	vars map[string]string
}

type outcome struct {
	status         int
	stdout, stderr string
}

func newShell(t *testing.T) *shell {
	return &shell{t: t, vars: map[string]string{"PORTAL_DATA": filepath.Join(t.TempDir(), "data")}}
}

func onEachDatabase(t *testing.T, test func(*testing.T, *shell)) {
	t.Run("sqlite", func(t *testing.T) { test(t, newShell(t)) })
	t.Run("postgres", func(t *testing.T) {
		sh := newShell(t)
		sh.vars["PORTAL_DATABASE_URL"], sh.vars["PORTAL_SECRET_KEY"] = testenv.PostgresDatabase(t), randomKey()
		test(t, sh)
	})
}

func randomKey() string { return rand.Text() + rand.Text() }

func (sh *shell) lookupEnv(name string) (string, bool) {
	value, ok := sh.vars[name]
	return value, ok
}

func (sh *shell) run(ctx context.Context, stdin io.Reader, args ...string) outcome {
	var stdout, stderr strings.Builder
	status := run(ctx, args, environment{stdin: stdin, stdout: &stdout, stderr: &stderr, lookupEnv: sh.lookupEnv})
	return outcome{status: status, stdout: stdout.String(), stderr: stderr.String()}
}

func (sh *shell) succeeds(stdin string, args ...string) outcome {
	sh.t.Helper()
	got := sh.run(sh.t.Context(), strings.NewReader(stdin), args...)
	if got.status != 0 {
		sh.t.Fatalf("portal %q: %+v", args, got)
	}
	return got
}

// fails checks that a command exits 1, with nothing but one error that holds cause.
func (sh *shell) fails(cause, stdin string, args ...string) outcome {
	sh.t.Helper()
	got := sh.run(sh.t.Context(), strings.NewReader(stdin), args...)
	if got.status != 1 || got.stdout != "" || !strings.HasPrefix(got.stderr, "portal: ") || strings.Count(got.stderr, cause) != 1 {
		sh.t.Errorf("portal %q: %+v, want a failure with %q", args, got, cause)
	}
	return got
}

func writeFile(t *testing.T, path, content string) string {
	t.Helper()
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestUsageErrorsTouchNothing(t *testing.T) {
	tests := map[string]string{
		"chekc":                      `did you mean "check"?`,
		"user frobnicate":            "see `portal user --help`",
		"check --verbose":            "unknown flag: --verbose",
		"check a b":                  "too many arguments",
		"user list --secret-key x":   "unknown flag",
		"user list --log-level loud": "--log-level must be debug",
		"token create --name a --role SERVICE --config missing.yaml": "missing.yaml: no such file",
		"user add --role ADMIN":                 "--email is required",
		"user add --email a@b.example":          "--role is required",
		"user add a@b.example --role root":      "role must be one of",
		"user remove a@b.example --email c@d.e": "not both",
		"token revoke":                          "--name is required",
	}
	for _, span := range []string{"30", "0d", "-1h", "1.5d", "213504d", "-213503d"} {
		tests["token create ci --role SERVICE --expires="+span] = "such as 30m, 720h or 30d"
	}
	for line, cause := range tests {
		sh := newShell(t)
		sh.fails(cause, "", strings.Fields(line)...)
		if !isMissing(sh.vars["PORTAL_DATA"]) {
			t.Errorf("portal %s created the data folder", line)
		}
	}
}

func TestHelpShowsNoSecret(t *testing.T) {
	sh, secret := newShell(t), randomKey()
	database := "postgres://portal:" + secret + "@db.example/portal"
	sh.vars["PORTAL_SECRET_KEY"], sh.vars["PORTAL_DATABASE_URL"] = secret, database
	for _, args := range [][]string{nil, {"user", "add", "--database-url", database, "--help"}} {
		if help := sh.succeeds("", args...).stdout; strings.Contains(help, secret) || !strings.Contains(help, "PORTAL_DATABASE_URL") {
			t.Errorf("portal %q printed %s", args, help)
		}
	}
}

func TestASignalEndsTheWaitForInput(t *testing.T) {
	stdin, typing := io.Pipe()
	defer typing.Close()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if got, want := newShell(t).run(ctx, stdin, "redact"), (outcome{status: 1, stderr: "portal: interrupted\n"}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
