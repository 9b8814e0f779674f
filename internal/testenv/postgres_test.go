package testenv_test

import (
	"context"
	"errors"
	"net/url"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/statusportal/portal/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

func TestPostgresDatabasesShareAServerButNoTables(t *testing.T) {
	first, second := connect(t, testenv.PostgresDatabase(t)), connect(t, testenv.PostgresDatabase(t))
	if a, b := first.Config().Port, second.Config().Port; a != b {
		t.Errorf("the databases are on ports %d and %d, want one server", a, b)
	}
	execute(t, first, "CREATE TABLE notes (body text)")
	if _, err := second.Exec(t.Context(), "TABLE notes"); sqlState(err) != "42P01" {
		t.Errorf("reading the other database's table: %v, want undefined_table", err)
	}
}

func TestPostgresRefusesAWrongPassword(t *testing.T) {
	location, err := url.Parse(testenv.PostgresDatabase(t))
	if err != nil {
		t.Fatal(err)
	}
	location.User = url.UserPassword(location.User.Username(), "wrong")
	if _, err := pgx.Connect(t.Context(), location.String()); sqlState(err) != "28P01" {
		t.Errorf("connecting: %v, want invalid_password", err)
	}
}

func TestPostgresKeepsItsPortAndDataAcrossARestart(t *testing.T) {
	t.Parallel()
	server := testenv.StartPostgres(t)
	database := server.Database(t)
	conn := connect(t, database)
	execute(t, conn, "CREATE TABLE notes (body text)")

	server.Stop()
	if conn.Ping(t.Context()) == nil {
		t.Error("a stopped server answered")
	}

	server.Start()
	execute(t, connect(t, database), "TABLE notes")
}

func TestFrozenPostgresAnswersNobodyUntilThawed(t *testing.T) {
	t.Parallel()
	server := testenv.StartPostgres(t)
	database := server.Database(t)
	used, idle := connect(t, database), connect(t, database)

	server.Freeze()
	if err := used.Ping(briefly(t)); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("using an open connection: %v, want a timeout", err)
	}
	if _, err := pgx.Connect(briefly(t), database); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("connecting: %v, want a timeout", err)
	}

	server.Thaw()
	execute(t, idle, "SELECT 1")
	execute(t, connect(t, database), "SELECT 1")
}

func connect(t *testing.T, database string) *pgx.Conn {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), database)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close(t.Context()) })
	return conn
}

func execute(t *testing.T, conn *pgx.Conn, statement string) {
	t.Helper()
	if _, err := conn.Exec(t.Context(), statement); err != nil {
		t.Fatalf("%s: %v", statement, err)
	}
}

func briefly(t *testing.T) context.Context {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
	t.Cleanup(cancel)
	return ctx
}

func sqlState(err error) string {
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		return refusal.Code
	}
	return ""
}
