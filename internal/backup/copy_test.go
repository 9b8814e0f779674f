package backup

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/statusportal/portal/internal/store"
)

// contentOf returns each table's rows as text, in an order that no collation has a part in.
func contentOf(tb testing.TB, db *store.Store) map[string][]string {
	tb.Helper()
	content := map[string][]string{}
	must(tb, db.Dump(tb.Context(), func(dump *store.Dump) error {
		for _, table := range dump.Tables {
			if table.IsTransient() {
				continue
			}
			var rows []string
			must(tb, dump.EachRow(table, func(row []any) error {
				rows = append(rows, fmt.Sprintf("%#v", row))
				return nil
			}))
			if id := sure(dump.LastID(table))(tb); id > 0 {
				rows = append(rows, fmt.Sprint("last id ", id))
			}
			slices.Sort(rows)
			content[table.Name] = rows
		}
		return nil
	}))
	return content
}

// copyInto is a restore that puts nothing right afterwards.
func copyInto(t *testing.T, db *store.Store, content []byte) {
	t.Helper()
	file := sure(Open(bytes.NewReader(content)))(t)
	must(t, db.Refill(t.Context(), func(refill *store.Refill) error { return file.load(refill, new(addressBook)) }))
}

// fillBlindly puts one row in every table of a schema. Each kind has one value, so that rows refer to each other.
func fillBlindly(t *testing.T, db *store.Store, schema int64, values map[store.ColumnKind]any) {
	t.Helper()
	must(t, db.Refill(t.Context(), func(refill *store.Refill) error {
		must(t, refill.Reset(schema))
		for _, table := range refill.Tables {
			var row []any
			for i, kind := range table.Kinds {
				if row = append(row, values[kind]); table.Columns[i] == "revision" {
					row[i] = int64(math.MaxInt64 - 1)
				}
			}
			must(t, refill.Fill(table, 1000, func() (next []any, _ error) {
				next, row = row, nil
				return next, nil
			}))
		}
		return nil
	}))
}

func awkwardValues() map[store.ColumnKind]any {
	return map[store.ColumnKind]any{
		store.TextColumn: "?1 $1 '\"\\\r\n\u2028 ü🕑 " + strings.Repeat("long ", 100), store.IntegerColumn: int64(1),
		store.RealColumn: 0.1, store.BooleanColumn: true, store.TimeColumn: sampleStart, store.BlobColumn: []byte{0, 0xff, '\n'},
	}
}

func TestEveryColumnSurvivesBothDirections(t *testing.T) {
	t.Parallel()
	latest := sure(store.LatestSchema())(t)
	for name, fill := range map[string]func(*testing.T, *store.Store){
		"the sample":     func(t *testing.T, db *store.Store) { makeSample(t, db) },
		"awkward values": func(t *testing.T, db *store.Store) { fillBlindly(t, db, latest, awkwardValues()) },
		"empty values": func(t *testing.T, db *store.Store) {
			fillBlindly(t, db, latest, map[store.ColumnKind]any{
				store.TextColumn: "", store.IntegerColumn: int64(1), store.RealColumn: 0.0,
				store.BooleanColumn: false, store.TimeColumn: time.Time{}, store.BlobColumn: []byte{},
			})
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			db := newSQLite(t)
			fill(t, db)
			original := contentOf(t, db)
			for _, open := range []database{newPostgres, newSQLite} {
				next := open(t)
				copyInto(t, next, backUp(t, Source{Store: db}))
				want(t, "the copy", contentOf(t, next), original)
				db = next
			}
		})
	}
}

func TestRunningPortalsAreLeftOut(t *testing.T) {
	t.Parallel()
	db := newSQLite(t)
	fillBlindly(t, db, sure(store.LatestSchema())(t), awkwardValues())
	rows := sure(Write(t.Context(), io.Discard, Source{Store: db}, backupTime))(t).Rows
	want(t, "users, replicas and their reports", []int64{rows["users"], rows["replicas"], rows["probe_reports"]}, []int64{1, 0, 0})
}

func TestAnOlderSchemaIsBackedUpAsItIsAndMigratedOnRestore(t *testing.T) {
	t.Parallel()
	const beforeIncidents = 6
	onEachDatabase(t, func(t *testing.T, open database) {
		old := open(t)
		fillBlindly(t, old, beforeIncidents, awkwardValues())
		before := contentOf(t, old)
		content := backUp(t, Source{Store: old})
		want(t, "the database after its backup", contentOf(t, old), before)
		want(t, "the backup's schema", sure(Open(bytes.NewReader(content)))(t).Schema, beforeIncidents)

		// Its tables are newer than the backup's.
		restored := start(t, open(t), otherKey, sampleStart).Store
		copyInto(t, restored, content)
		must(t, old.Migrate(t.Context()))
		must(t, restored.Migrate(t.Context()))
		want(t, "the restored database", contentOf(t, restored), contentOf(t, old))
	})
}
