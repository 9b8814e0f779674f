package store

import (
	"database/sql"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
	"gorm.io/driver/postgres"
	"gorm.io/gorm"
)

const (
	// Writers take turns, so they get a pool of their own in which to wait.
	postgresWriters = 2
	postgresReaders = 6

	postgresConnectTimeout = 5 * time.Second

	// The timeout frees the lock of a portal that froze while holding it.
	lockPostgresWriters = `SELECT set_config('idle_in_transaction_session_timeout', '10s', true),
		pg_advisory_xact_lock(hashtext('statusportal.' || current_schema()))`
)

// OpenPostgres prepares connections to the database at url. It makes none yet.
func OpenPostgres(url string) (*Store, error) {
	config, err := pgx.ParseConfig(url)
	if err != nil {
		// The parser's error quotes the URL, and cannot always find the password in a broken one.
		return nil, errors.New("the database URL is not of the form postgres://user:password@host:port/database; " +
			"check its options, and percent-encode special characters in the password")
	}
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = postgresConnectTimeout
	}

	connect := func() gorm.Dialector { return postgres.New(postgres.Config{Conn: stdlib.OpenDB(*config)}) }
	return open(dialect{
		folder:        "postgres",
		goose:         goose.DialectPostgres,
		lockWriters:   lockPostgresWriters,
		readIsolation: sql.LevelRepeatableRead,
		retryBegin:    onDeadConnection,
	}, connect, connect, postgresWriters, postgresReaders)
}

// onDeadConnection gets past the connections that a restart of the server has
// left in a pool. Each fails once, and is then dropped.
func onDeadConnection(err error, attempt int) bool {
	_, couldNotConnect := errors.AsType[*pgconn.ConnectError](err)
	return !couldNotConnect && attempt < postgresReaders
}
