package redact_test

import (
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
)

// output runs a program in dir and returns all that it printed, whatever its
// exit status. It skips the test if the program is not installed.
func output(t *testing.T, dir, program string, args ...string) string {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil {
		t.Skipf("%s is not installed", program)
	}
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
		t.Fatal(err)
	}
	return string(out)
}

// closedPort returns a loopback port that was this test's a moment ago.
func closedPort(t *testing.T) string {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return fmt.Sprint(listener.Addr().(*net.TCPAddr).Port)
}

func checkClean(t *testing.T, raw, kept string, gone ...string) {
	t.Helper()
	got := textOf(raw).String()
	if !strings.Contains(got, kept) {
		t.Errorf("lost %q:\n%s\nfrom:\n%s", kept, got, raw)
	}
	for _, leak := range gone {
		if strings.Contains(got, leak) {
			t.Errorf("leaked %q:\n%s", leak, got)
		}
	}
}

func TestRealConnectionErrors(t *testing.T) {
	port, password := closedPort(t), rand.Text()[:12]
	url := "postgres://billing:" + password + "@127.0.0.1:" + port + "/ledger"
	gone := []string{"127.0.0.1", port, password, "billing", "ledger"}

	t.Run("pgx", func(t *testing.T) {
		_, err := pgx.Connect(t.Context(), url)
		checkClean(t, fmt.Sprint(err), "refused", gone...)
		_, err = pgx.ParseConfig(url + "?sslmode=bad")
		checkClean(t, fmt.Sprint(err), "cannot parse", gone...)
	})
	t.Run("psql", func(t *testing.T) {
		checkClean(t, output(t, "", "psql", "-X", url), "refused", gone...)
	})
	t.Run("redis-cli", func(t *testing.T) {
		checkClean(t, output(t, "", "redis-cli", "-h", "127.0.0.1", "-p", port, "ping"), "refused", gone...)
	})
}

func TestRealStackTraces(t *testing.T) {
	t.Run("go", func(t *testing.T) {
		checkRows(t, installation(), []row{{"panic: out of stock\n\n" + string(debug.Stack()), "panic: out of stock"}})
	})
	for _, tt := range []struct{ program, file, source string }{
		{"node", "shop.js", `[1].map(function checkout() { throw new Error("out of " + "stock") })`},
		{"python3", "shop.py", "def checkout():\n    raise ValueError('out of ' + 'stock')\n[checkout() for _ in [1]]\n"},
		{"java", "shop.java", `class Shop {
			public static void main(String[] args) {
				try { checkout(); } catch (Exception e) { throw new RuntimeException(e); }
			}
			static void checkout() { throw new IllegalStateException("out of stock"); }
		}`},
	} {
		t.Run(tt.program, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			if err := os.WriteFile(filepath.Join(dir, tt.file), []byte(tt.source), 0o600); err != nil {
				t.Fatal(err)
			}
			checkClean(t, output(t, dir, tt.program, tt.file), "out of stock", dir, tt.file, "checkout", "at ", "^")
		})
	}
}

func TestRealPrivateKeys(t *testing.T) {
	for _, command := range []string{
		"openssl genpkey -algorithm ed25519 -out key",
		"openssl genrsa -out key 2048",
		"openssl ecparam -name prime256v1 -genkey -noout -out key",
		"ssh-keygen -q -t ed25519 -N passphrase -a 1 -f key",
		"ssh-keygen -q -t ecdsa -m PEM -N passphrase -f key",
	} {
		t.Run(command, func(t *testing.T) {
			t.Parallel()
			dir, args := t.TempDir(), strings.Fields(command)
			printed := output(t, dir, args[0], args[1:]...)
			file, err := os.ReadFile(filepath.Join(dir, "key"))
			if err != nil {
				t.Fatalf("%v: %s", err, printed)
			}
			key := strings.TrimSpace(string(file))
			var rows []row
			for _, form := range []string{
				key,
				strings.ReplaceAll(key, "\n", `\n`),
				strings.ReplaceAll(key, "\n", " "),
				strings.ReplaceAll(key, "\n", "\r\n  "),
				key[:strings.LastIndex(key, "\n")-10],
			} {
				rows = append(rows, row{"Rotated " + form, "Rotated █"})
			}
			checkRows(t, installation(), rows)
		})
	}
}
