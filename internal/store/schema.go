package store

import (
	"io/fs"
	"time"

	"github.com/pressly/goose/v3"

	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/migrations"
)

// KnownSchemaVersion returns the version of this binary's last migration.
func KnownSchemaVersion() (version int64) {
	// The files are embedded, and each start has goose check their names.
	files, _ := fs.Glob(migrations.Files, "postgres/*.sql")
	for _, file := range files {
		number, _ := goose.NumericComponent(file)
		version = max(version, number)
	}
	return version
}

// SchemaVersion returns the version of the last migration that the database has had.
func (tx *Tx) SchemaVersion() (version int64, err error) {
	err = tx.db.Table(goose.DefaultTablename).Select("max(version_id)").Scan(&version).Error
	return version, err
}

// RefuseUpdates makes [Store.Update] fail from now on, as a newer version has migrated the database.
func (s *Store) RefuseUpdates() { s.isOutdated.Store(true) }

func outdated() error {
	return &fault.Error{
		Code:       fault.Unavailable,
		Message:    "This replica takes no writes, as a newer version of the portal has migrated the database. Try again to reach another.",
		RetryAfter: time.Second,
		Cause:      ErrNewerSchema,
	}
}
