package store

import (
	"database/sql"

	"github.com/pressly/goose/v3"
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
	// retryBegin, if set, says whether a transaction that could not begin may on the next attempt.
	retryBegin func(err error, attempt int) bool
}
