package store

import (
	"database/sql"

	"github.com/pressly/goose/v3"
	"github.com/pressly/goose/v3/lock"
	"github.com/riverqueue/river/riverdriver"
	"gorm.io/gorm"
)

// A dialect is all that differs between the two databases, once they are open.
type dialect struct {
	// folder holds its migrations.
	folder string
	goose  goose.Dialect
	// lockWriters is the statement that makes other updates wait, if it takes one.
	lockWriters string
	// readIsolation gives all the queries of one view the same state.
	readIsolation sql.IsolationLevel
	// tryAgain, if set, says whether what failed before it did anything may work on the next attempt.
	tryAgain func(err error, attempt int) bool
	// migrationLock, if set, makes the lock that is held across migrations.
	migrationLock func() (lock.Locker, error)
	// jobPool returns the connections that River is to use, and jobDriver its driver for them.
	jobPool   func(writer *gorm.DB) (*sql.DB, error)
	jobDriver func(*sql.DB) riverdriver.Driver[*sql.Tx]
	// isShared reports that several portals may use the database at once.
	isShared bool
}
