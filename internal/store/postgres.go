package store

import (
	"database/sql"
	"errors"
	"log/slog"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
	"github.com/pressly/goose/v3/lock"
	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/riverdriver/riverdatabasesql"
	"gorm.io/driver/postgres"
	"gorm.io/gorm"
)

const (
	// Writers take turns, so they get a pool of their own in which to wait.
	postgresWriters = 2
	postgresReaders = 6
	postgresJobs    = 2

	postgresConnectTimeout = 5 * time.Second

	// limitIdleTransaction frees the locks of a portal that froze while holding them.
	limitIdleTransaction = `set_config('idle_in_transaction_session_timeout', '10s', true)`
	lockPostgresWriters  = `SELECT ` + limitIdleTransaction + `, pg_advisory_xact_lock(hashtext('statusportal.' || current_schema()))`
)

// OpenPostgres prepares connections to the database at url. It makes none yet.
func OpenPostgres(url string) (*Store, error) {
	config, err := parsePostgresURL(url)
	if err != nil {
		return nil, err
	}
	// Behind a pooler, another client's LISTEN can reach these connections, which would keep all that it brings.
	config.OnNotification = func(*pgconn.PgConn, *pgconn.Notification) {}

	connect := func() gorm.Dialector { return postgres.New(postgres.Config{Conn: stdlib.OpenDB(*config)}) }
	return open(dialect{
		folder:        "postgres",
		goose:         goose.DialectPostgres,
		lockWriters:   lockPostgresWriters,
		readIsolation: sql.LevelRepeatableRead,
		tryAgain:      onDeadConnection,
		migrationLock: newTableLock,
		jobPool: func(*gorm.DB) (*sql.DB, error) {
			pool := stdlib.OpenDB(*config)
			pool.SetMaxOpenConns(postgresJobs)
			return pool, nil
		},
		jobDriver: func(pool *sql.DB) riverdriver.Driver[*sql.Tx] { return riverdatabasesql.New(pool) },
		isShared:  true,
	}, connect, connect, postgresWriters, postgresReaders)
}

func parsePostgresURL(url string) (*pgx.ConnConfig, error) {
	config, err := pgx.ParseConfig(url)
	if err != nil {
		// The parser's error quotes the URL, and cannot always find the password in a broken one.
		return nil, errors.New("the database URL is not of the form postgres://user:password@host:port/database; " +
			"check its options, and percent-encode special characters in the password")
	}
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = postgresConnectTimeout
	}
	// A query still takes one round trip, and leaves no prepared statement for a pooler to lose.
	config.DefaultQueryExecMode = pgx.QueryExecModeCacheDescribe
	return config, nil
}

// newTableLock returns a lease in a table, which unlike a session's lock holds
// behind a transaction pooler. That of a portal that was killed runs out.
func newTableLock() (lock.Locker, error) {
	return lock.NewPostgresTableLocker(
		lock.WithTableLeaseDuration(15*time.Second),
		lock.WithTableHeartbeatInterval(3*time.Second),
		lock.WithTableLockTimeout(200*time.Millisecond, 1500),
		lock.WithTableLogger(slog.New(slog.DiscardHandler)),
		// A database that has gone is not worth five minutes of waiting.
		lock.WithTableRetryPolicy(func(err error) bool { return !couldNotConnect(err) }),
	)
}

func couldNotConnect(err error) bool {
	_, is := errors.AsType[*pgconn.ConnectError](err)
	return is
}

// onDeadConnection gets past the connections that a restart of the server has
// left in a pool. Each fails once, and is then dropped.
func onDeadConnection(err error, attempt int) bool {
	return !couldNotConnect(err) && attempt < postgresReaders
}
