package store

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/pressly/goose/v3"
	"github.com/pressly/goose/v3/lock"

	"github.com/statusportal/portal/internal/testenv"
	"github.com/statusportal/portal/migrations"
)

func mustCopy(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func onBothMigrated(t *testing.T, test func(*testing.T, *Store)) {
	for name, open := range map[string]func(*testing.T) (*Store, error){
		"sqlite":   func(t *testing.T) (*Store, error) { return OpenSQLite(filepath.Join(t.TempDir(), "portal.db")) },
		"postgres": func(t *testing.T) (*Store, error) { return OpenPostgres(testenv.PostgresDatabase(t)) },
	} {
		t.Run(name, func(t *testing.T) {
			db, err := open(t)
			mustCopy(t, err)
			defer db.Close()
			mustCopy(t, db.Migrate(t.Context()))
			mustCopy(t, db.MigrateJobs(t.Context()))
			test(t, db)
		})
	}
}

func TestEveryTableIsCopiedOrLeftOutOnPurpose(t *testing.T) {
	// Jobs are planned anew from the deliveries and the facts, and the rest is bookkeeping.
	leftOut := regexp.MustCompile(`^(river_.*|sqlite_.*|` + goose.DefaultTablename + `|` + lock.DefaultLockTableName + `)$`)
	onBothMigrated(t, func(t *testing.T, db *Store) {
		mustCopy(t, db.Dump(t.Context(), func(dump *Dump) error {
			names, err := dump.db.Migrator().GetTables()
			mustCopy(t, err)
			for _, name := range names {
				if dump.Has(name) == leftOut.MatchString(name) {
					t.Errorf("%s must either come from the migrations of both databases, or be left out here", name)
				}
			}
			for _, table := range dump.Tables {
				ctx, tx := dump.SQL()
				rows, err := tx.QueryContext(ctx, `SELECT * FROM `+quoted(table.Name))
				mustCopy(t, err)
				columns, err := rows.Columns()
				mustCopy(t, errors.Join(err, rows.Close()))
				if diff := cmp.Diff(slices.Sorted(slices.Values(table.Columns)), slices.Sorted(slices.Values(columns))); diff != "" {
					t.Errorf("the columns of %s (-copied +stored):\n%s", table.Name, diff)
				}
			}
			return nil
		}))
	})
}

func TestEverySealedColumnHasAFateUnderANewKey(t *testing.T) {
	latest, err := LatestSchema()
	mustCopy(t, err)
	tables, err := TablesAt(t.Context(), latest)
	mustCopy(t, err)
	for _, table := range slices.DeleteFunc(tables, Table.IsTransient) {
		for i, column := range table.Columns {
			name := table.Name + "." + column
			if mayBeSealed := table.Kinds[i] == BlobColumn || strings.Contains(column, "sealed"); mayBeSealed && withoutOldKey[name] == "" {
				t.Errorf("%s may be sealed: say in withoutOldKey what a restore with a new key does with it", name)
			}
		}
	}
}

func TestMigrationsRunWithoutGoose(t *testing.T) {
	paths, err := fs.Glob(migrations.Files, "*/*.sql")
	mustCopy(t, err)
	for _, path := range paths {
		content, err := fs.ReadFile(migrations.Files, path)
		mustCopy(t, err)
		if found := regexp.MustCompile(`(?i)\+goose\s+(down|no transaction|envsub)`).Find(content); found != nil {
			t.Errorf("%s has %q, and a restore runs the whole file inside its own transaction", path, found)
		}
	}
}

func TestDumpIsOneStateAndHasNoDeadline(t *testing.T) {
	onBothMigrated(t, func(t *testing.T, db *Store) {
		mustCopy(t, db.Dump(context.WithoutCancel(t.Context()), func(dump *Dump) error {
			ctx, _ := dump.SQL()
			if deadline, has := ctx.Deadline(); has {
				t.Errorf("the dump must end by %v", deadline)
			}
			mustCopy(t, db.SaveBeats(t.Context(), map[string]time.Time{"cron": time.Now()}))
			i := slices.IndexFunc(dump.Tables, func(table Table) bool { return table.Name == "heartbeats" })
			return dump.EachRow(dump.Tables[i], func(row []any) error {
				t.Errorf("the dump has %v, which was written after it began", row)
				return nil
			})
		}))
	})
}

func TestRefillLeavesOtherProgramsTables(t *testing.T) {
	onBothMigrated(t, func(t *testing.T, db *Store) {
		mustCopy(t, db.writer.Exec(`CREATE TABLE orders AS SELECT 7 AS id`).Error)
		mustCopy(t, db.Refill(t.Context(), func(refill *Refill) error {
			if inUse, err := refill.TablesInUse(); err != nil || len(inUse) > 0 || refill.Has("orders") {
				t.Errorf("tables in use = %v, %v", inUse, err)
			}
			return refill.Reset(1)
		}))
		var id int
		mustCopy(t, db.reader.Raw(`SELECT id FROM orders`).Row().Scan(&id))
		// Goose takes up from where the refill stopped.
		mustCopy(t, db.Migrate(t.Context()))
	})
}
