package store

import (
	"errors"

	"github.com/jackc/pgx/v5/pgconn"
)

// IsDiskFull reports whether a database refused a write for lack of space.
func IsDiskFull(err error) bool {
	const sqliteFull, postgresDiskFull = 13, "53100"
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		return refusal.Code == postgresDiskFull
	}
	var coded interface{ Code() int }
	return errors.As(err, &coded) && coded.Code() == sqliteFull
}
