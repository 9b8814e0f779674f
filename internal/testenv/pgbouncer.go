package testenv

import (
	"fmt"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// pgBouncerConfig resets a server connection after each transaction, so that
// whatever relies on a session fails at once and not just under load.
const pgBouncerConfig = `[databases]
* = host=%s port=%s
[pgbouncer]
listen_addr = %s
listen_port = %s
unix_socket_dir =
auth_type = scram-sha-256
auth_file = users
pool_mode = transaction
server_round_robin = 1
server_reset_query_always = 1
`

// StartPgBouncer puts PgBouncer in transaction mode in front of a database, and
// returns the URL that goes through it. It is stopped when the test ends.
func StartPgBouncer(tb testing.TB, databaseURL string) string {
	tb.Helper()
	check := func(err error) {
		tb.Helper()
		if err != nil {
			tb.Fatalf("start PgBouncer: %v", err)
		}
	}
	// Debian keeps it off an ordinary user's PATH.
	program, err := exec.LookPath("/usr/sbin/pgbouncer")
	if err != nil {
		program = Program(tb, "pgbouncer")
	}
	database, err := url.Parse(databaseURL)
	check(err)
	account, err := serverAccount()
	check(err)
	// The test's own folder is closed to the account.
	dir, err := os.MkdirTemp("", "portal-pgbouncer-") //nolint:usetesting // See above.
	check(err)
	tb.Cleanup(func() { _ = os.RemoveAll(dir) })
	check(handOver(dir, account))

	address := ReserveAddress(tb)
	host, port, _ := strings.Cut(address, ":")
	password, _ := database.User.Password()
	for name, content := range map[string]string{
		"pgbouncer.ini": fmt.Sprintf(pgBouncerConfig, database.Hostname(), database.Port(), host, port),
		"users":         fmt.Sprintf("%q %q\n", database.User.Username(), password),
	} {
		path := filepath.Join(dir, name)
		check(os.WriteFile(path, []byte(content), 0o600))
		check(handOver(path, account))
	}

	var output transcript
	cmd := exec.Command(program, "pgbouncer.ini")
	cmd.Dir, cmd.Stderr, cmd.SysProcAttr = dir, &output, &syscall.SysProcAttr{Credential: account}
	quitWithParent(cmd.SysProcAttr)
	exited, err := spawn(cmd)
	check(err)
	tb.Cleanup(func() {
		_ = cmd.Process.Kill()
		<-exited
		if tb.Failed() {
			tb.Logf("PgBouncer printed:\n%s", output.String())
		}
	})
	WaitUntil(tb, "PgBouncer is up", func() bool { return strings.Contains(output.String(), "process up") })

	database.Host = net.JoinHostPort(host, port)
	return database.String()
}
