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

	writer, err := openPool(postgres.New(postgres.Config{Conn: stdlib.OpenDB(*config)}), postgresWriters)
	if err != nil {
		return nil, err
	}
	reader, err := openPool(postgres.New(postgres.Config{Conn: stdlib.OpenDB(*config)}), postgresReaders)
	if err != nil {
		return nil, errors.Join(err, closePool(writer))
	}
	return &Store{writer: writer, reader: reader, dialect: dialect{
		folder:        "postgres",
		goose:         goose.DialectPostgres,
		lockWriters:   lockPostgresWriters,
		readIsolation: sql.LevelRepeatableRead,
		retryBegin:    onDeadConnection,
	}}, nil
}

// onDeadConnection gets past the connections that a restart of the server has
// left in a pool. Each fails once, and is then dropped.
func onDeadConnection(err error, attempt int) bool {
	_, couldNotConnect := errors.AsType[*pgconn.ConnectError](err)
	return !couldNotConnect && attempt < postgresReaders
}
