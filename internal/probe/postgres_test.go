package probe_test

import (
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"net"
	"net/url"
	"strings"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/statusportal/portal/internal/probe"
	"github.com/statusportal/portal/internal/testenv"
)

func TestPostgresOutages(t *testing.T) {
	t.Parallel()
	server := testenv.StartPostgres(t)
	followOutages(t, server, server.Database(t))
}

func TestPostgresAnswers(t *testing.T) {
	database := testenv.PostgresDatabase(t)
	query := func(text, contains string) probe.Spec {
		spec := specFor(database)
		spec.Query, spec.Expect.Contains = text, contains
		return spec
	}
	wantHealthy(t, probeOnce(t, query("SELECT pg_is_in_recovery()::text", "false")))
	wantHealthy(t, probeOnce(t, query("SELECT generate_series(1, 10000000000)", "")))
	wantHealthy(t, probeOnce(t, edited(t, database, func(u *url.URL) { u.RawQuery = "pool_max_conns=4" })))
	down("expected text", "expect.contains").check(t, probeOnce(t, query("SELECT 'replica'", "primary")))
	down("42P01", "query failed").check(t, probeOnce(t, query("TABLE missing", "")))
	down("22012", "query failed").check(t, probeOnce(t, query("SELECT 1 / (3 - generate_series(1, 5))", "")))
	wantTimeout(t, query("SELECT pg_sleep(60)", ""))

	down("3D000", "does not exist").check(t, probeOnce(t, edited(t, database, func(u *url.URL) { u.Path = "/missing" })))
	down("28P01", "credentials").check(t, probeOnce(t, edited(t, database, func(u *url.URL) {
		u.User = url.UserPassword(u.User.Username(), rand.Text())
	})))

	role, password := "full_"+rand.Text(), rand.Text()+" +&/"
	wantHealthy(t, probeOnce(t, query(fmt.Sprintf(`CREATE ROLE %q LOGIN CONNECTION LIMIT 0 PASSWORD '%s'`, role, password), "")))
	down("53300", "no free connections").check(t, probeOnce(t, edited(t, database, func(u *url.URL) {
		u.User = url.UserPassword(role, password)
	})))
}

func TestPostgresIgnoresThePortalsOwnVariables(t *testing.T) {
	database := testenv.PostgresDatabase(t)
	var password string
	withoutPassword := edited(t, database, func(u *url.URL) {
		password, _ = u.User.Password()
		u.User = url.User(u.User.Username())
	})
	for name, value := range map[string]string{
		"PGPASSWORD": password, "PGSSLMODE": "verify-full", "PGSSLROOTCERT": "missing.pem",
		"PGOPTIONS": "-c missing=1", "PGTZ": "Nowhere", "PGTARGETSESSIONATTRS": "standby",
	} {
		t.Setenv(name, value)
	}
	wantHealthy(t, probeOnce(t, edited(t, database, func(u *url.URL) { u.RawQuery = "" })))
	down("28P01", "credentials").check(t, probeOnce(t, withoutPassword))
}

func TestPostgresStartingUp(t *testing.T) {
	address := serveTCP(t, func(conn net.Conn) {
		backend := pgproto3.NewBackend(conn, conn)
		_, _ = backend.ReceiveStartupMessage()
		backend.Send(&pgproto3.ErrorResponse{Severity: "FATAL", Code: "57P03", Message: "the database system is starting up"})
		_ = backend.Flush()
	})
	down("starting up", "recovering").check(t, probeOnce(t, specFor("postgres://"+address+"?sslmode=disable")))
}

func TestPostgresWithoutTLS(t *testing.T) {
	address := serveTCP(t, func(conn net.Conn) {
		message, _ := pgproto3.NewBackend(conn, conn).ReceiveStartupMessage()
		if _, asksForTLS := message.(*pgproto3.SSLRequest); asksForTLS {
			_, _ = io.WriteString(conn, "N")
		}
	})
	down("the server does not offer TLS", "sslmode").check(t, probeOnce(t, specFor("postgres://"+address+"?sslmode=require")))
	down("was closed", "hung up").check(t, probeOnce(t, specFor("postgres://"+address+"?sslmode=prefer")))
}

func TestExplainPostgres(t *testing.T) {
	for _, test := range []struct {
		err         error
		cause, hint string
	}{
		{&pgconn.PgError{Code: "25006", Message: "cannot write"}, "cannot write (SQLSTATE 25006)", "standby"},
		{pgconn.ErrReadOnlyConnection, "the server is read-only", "standby"},
		{syscall.ECONNREFUSED, "the connection was refused", "Nothing listens"},
		{context.DeadlineExceeded, "no answer in time", "hung or overloaded"},
	} {
		cause, hint := probe.ExplainPostgres(fmt.Errorf("db.internal: %w", test.err))
		if cause != test.cause || !strings.Contains(hint, test.hint) {
			t.Errorf("%v is explained as %q, %q", test.err, cause, hint)
		}
	}
}
