package store_test

import (
	"database/sql"
	"errors"
	"path/filepath"
	"sync"
	"testing"

	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/store"
	"github.com/statusportal/portal/internal/store/storetest"
	"github.com/statusportal/portal/internal/testenv"
)

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func view[T any](tb testing.TB, db *store.Store, read func(*store.Tx) (T, error)) (value T) {
	tb.Helper()
	must(tb, db.View(tb.Context(), func(tx *store.Tx) (err error) {
		value, err = read(tx)
		return err
	}))
	return value
}

func raiseRevision(tx *store.Tx) error {
	revision, err := tx.Revision()
	if err != nil {
		return err
	}
	return tx.SaveFacts(status.Facts{}, status.Facts{Revision: revision + 1})
}

func TestUpdatesTakeTurnsAcrossProcesses(t *testing.T) {
	const writers, writes = 4, 10
	storetest.Each(t, func(t *testing.T, open storetest.Opener) {
		var running sync.WaitGroup
		for range writers {
			db := open()
			running.Go(func() {
				for range writes {
					if err := db.Update(t.Context(), raiseRevision); err != nil {
						t.Error(err)
					}
				}
			})
		}
		running.Wait()
		if got := view(t, open(), (*store.Tx).Revision); got != writers*writes {
			t.Errorf("revision = %d, want %d: an update was lost", got, writers*writes)
		}
	})
}

func TestARefusedUpdateChangesNothing(t *testing.T) {
	storetest.Each(t, func(t *testing.T, open storetest.Opener) {
		db, refusal := open(), fault.Field("scope", "is wrong")
		err := db.Update(t.Context(), func(tx *store.Tx) error {
			must(t, raiseRevision(tx))
			return refusal
		})
		if !errors.Is(err, refusal) || fault.CodeOf(err) != fault.Invalid {
			t.Errorf("Update = %v, want the refusal", err)
		}
		if got := view(t, db, (*store.Tx).Revision); got != 0 {
			t.Errorf("revision = %d, want 0", got)
		}
	})
}

func TestAViewCannotWrite(t *testing.T) {
	storetest.Each(t, func(t *testing.T, open storetest.Opener) {
		if err := open().View(t.Context(), raiseRevision); err == nil {
			t.Error("a view wrote")
		}
	})
}

func TestAGlanceGetsPastARestartAndReportsAnOutage(t *testing.T) {
	server := testenv.StartPostgres(t)
	db, err := store.OpenPostgres(server.Database(t))
	must(t, err)
	defer db.Close()
	must(t, db.Migrate(t.Context()))
	must(t, db.Update(t.Context(), raiseRevision))
	glance := func() (revision int64, err error) {
		err = db.Glance(t.Context(), func(tx *store.Tx) (err error) {
			revision, err = tx.Revision()
			return err
		})
		return revision, err
	}
	_, err = glance()
	must(t, err)

	server.Stop()
	server.Start()
	if revision, err := glance(); err != nil || revision != 1 {
		t.Errorf("after a restart: revision %d and %v, want 1", revision, err)
	}
	server.Stop()
	if _, err := glance(); fault.CodeOf(err) != fault.Unavailable {
		t.Errorf("in an outage: %v, want it to be unavailable", err)
	}
}

// eachEmptyDatabase gives test a way to open a database that is not migrated, also as plain SQL.
func eachEmptyDatabase(t *testing.T, test func(t *testing.T, open func(string) (*store.Store, error), driver, location string)) {
	t.Helper()
	t.Run("sqlite", func(t *testing.T) { test(t, store.OpenSQLite, "sqlite", filepath.Join(t.TempDir(), "portal.db")) })
	t.Run("postgres", func(t *testing.T) { test(t, store.OpenPostgres, "pgx", testenv.PostgresDatabase(t)) })
}

func TestProcessesThatStartTogetherAllMigrate(t *testing.T) {
	eachEmptyDatabase(t, func(t *testing.T, open func(string) (*store.Store, error), _, location string) {
		var running sync.WaitGroup
		for range 4 {
			running.Go(func() {
				db, err := open(location)
				if err == nil {
					err = errors.Join(db.Migrate(t.Context()), db.Close())
				}
				if err != nil {
					t.Error(err)
				}
			})
		}
		running.Wait()
	})
}

func TestANewerSchemaIsRefused(t *testing.T) {
	eachEmptyDatabase(t, func(t *testing.T, open func(string) (*store.Store, error), driver, location string) {
		db, err := open(location)
		must(t, err)
		defer db.Close()
		must(t, db.Migrate(t.Context()))

		plain, err := sql.Open(driver, location)
		must(t, err)
		defer plain.Close()
		_, err = plain.ExecContext(t.Context(), "INSERT INTO goose_db_version (version_id, is_applied) VALUES (9999, true)")
		must(t, err)

		if err := db.Migrate(t.Context()); !errors.Is(err, store.ErrNewerSchema) {
			t.Errorf("Migrate = %v, want ErrNewerSchema", err)
		}
	})
}

func TestASQLitePathMayHoldAnyCharacter(t *testing.T) {
	path := filepath.Join(t.TempDir(), "état 100%?#.db")
	db, err := store.OpenSQLite(path)
	must(t, err)
	must(t, errors.Join(db.Migrate(t.Context()), db.Close()))
	if found, _ := filepath.Glob(filepath.Join(filepath.Dir(path), "*")); len(found) != 1 || found[0] != path {
		t.Errorf("the folder holds %q, want only %q", found, path)
	}
}
