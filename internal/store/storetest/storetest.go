// Package storetest runs a test on each database that the portal supports.
package storetest

import (
	"path/filepath"
	"testing"

	"github.com/statusportal/portal/internal/store"
	"github.com/statusportal/portal/internal/testenv"
)

// An Opener opens one more handle on the test's database, as a restart or a
// second process would. The handle is migrated, and closed when the test ends.
type Opener func() *store.Store

// Each runs test on an empty SQLite file and on an empty PostgreSQL database.
// The package's TestMain must call [testenv.Main].
func Each(t *testing.T, test func(t *testing.T, open Opener)) {
	t.Helper()
	t.Run("sqlite", func(t *testing.T) { test(t, SQLite(t)) })
	t.Run("postgres", func(t *testing.T) { test(t, opener(t, store.OpenPostgres, testenv.PostgresDatabase(t))) })
}

// SQLite returns an Opener for an empty SQLite file.
func SQLite(tb testing.TB) Opener {
	tb.Helper()
	return opener(tb, store.OpenSQLite, filepath.Join(tb.TempDir(), "portal.db"))
}

func opener(tb testing.TB, open func(string) (*store.Store, error), location string) Opener {
	tb.Helper()
	return func() *store.Store {
		tb.Helper()
		db, err := open(location)
		if err != nil {
			tb.Fatal(err)
		}
		tb.Cleanup(func() {
			if err := db.Close(); err != nil {
				tb.Error(err)
			}
		})
		if err := db.Migrate(tb.Context()); err != nil {
			tb.Fatal(err)
		}
		return db
	}
}
