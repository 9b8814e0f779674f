package store

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"

	"github.com/pressly/goose/v3"
	"github.com/pressly/goose/v3/database"
)

// rowsPerCopy is how many rows one statement inserts, and so how many are in memory.
const rowsPerCopy = 64

// A Refill is a transaction that replaces the whole database, schema and all.
type Refill struct {
	*Dump

	// versions is goose's record of the migrations. They run without goose here,
	// which would commit each by itself.
	versions database.Store
}

// Refill runs replace as the only writer, for as long as that takes. Unless it
// returns nil, the database stays as it was.
func (s *Store) Refill(ctx context.Context, replace func(*Refill) error) error {
	versions, err := database.NewStore(s.dialect.goose, goose.DefaultTablename)
	if err != nil {
		return err
	}
	return s.transactWhole(ctx, s.writer, nil, s.dialect.lockWriters, func(dump *Dump) error {
		r := &Refill{Dump: dump, versions: versions}
		if err := replace(r); err != nil {
			return err
		}
		return r.analyze()
	})
}

// analyze spares the first requests after a restore the plans that suit empty tables.
func (r *Refill) analyze() error {
	var statements []string
	for _, table := range r.Tables {
		if analyze := r.dialect.copying().analyze; analyze != "" {
			statements = append(statements, analyze+quoted(table.Name))
		}
	}
	return r.execute(statements...)
}

// Reset drops the portal's tables and its jobs, and makes empty tables at a version of the schema.
func (r *Refill) Reset(version int64) error {
	ctx, tx := r.SQL()
	statements := []string{`DROP TABLE IF EXISTS ` + goose.DefaultTablename}
	for _, table := range slices.Backward(r.Tables) {
		statements = append(statements, `DROP TABLE `+quoted(table.Name))
	}
	if hasJobs, err := r.hasTable("river_job"); err != nil {
		return err
	} else if hasJobs && r.Schema > 0 {
		statements = append(statements, `DELETE FROM river_job`)
	}
	if err := r.execute(statements...); err != nil {
		return err
	}
	if err := r.versions.CreateVersionTable(ctx, tx); err != nil {
		return failedCopy(err)
	}
	if err := r.versions.Insert(ctx, tx, database.InsertRequest{Version: 0}); err != nil {
		return failedCopy(err)
	}
	r.Schema = 0
	if err := r.MigrateTo(version); err != nil {
		return err
	}
	// Some migrations add a first row.
	for _, table := range slices.Backward(r.Tables) {
		if err := r.execute(`DELETE FROM ` + quoted(table.Name)); err != nil {
			return err
		}
	}
	return nil
}

// MigrateTo applies the migrations that the schema lacks, up to a version.
func (r *Refill) MigrateTo(version int64) error {
	ctx, tx := r.SQL()
	scripts, err := migrationScripts(r.dialect.folder)
	if err != nil {
		return err
	}
	for _, script := range scripts {
		if script.version <= r.Schema || script.version > version {
			continue
		}
		if _, err = tx.ExecContext(ctx, script.sql); err == nil {
			err = r.versions.Insert(ctx, tx, database.InsertRequest{Version: script.version})
		}
		if err != nil {
			return failedCopy(fmt.Errorf("migration %d: %w", script.version, err))
		}
	}
	return r.readSchema()
}

// Fill inserts the rows that next returns, until it returns nil. The table then
// numbers its rows from above lastID.
func (r *Refill) Fill(table Table, lastID int64, next func() ([]any, error)) error {
	ctx, tx := r.SQL()
	// The transaction closes its statements.
	full, err := tx.PrepareContext(ctx, r.insertion(table, rowsPerCopy))
	if err != nil {
		return failedCopy(err)
	}
	var values []any
	for {
		row, err := next()
		if err != nil {
			return err
		}
		if row == nil {
			break
		}
		for _, value := range row {
			if text, isText := value.(string); isText {
				value = r.dialect.copying().text(text)
			}
			values = append(values, value)
		}
		if len(values) == rowsPerCopy*len(table.Columns) {
			if err := failedFill(full.ExecContext(ctx, values...)); err != nil {
				return err
			}
			values = values[:0]
		}
	}
	if len(values) > 0 {
		if err := failedFill(tx.ExecContext(ctx, r.insertion(table, len(values)/len(table.Columns)), values...)); err != nil {
			return err
		}
	}
	return r.setLastID(table, lastID)
}

func failedFill(_ sql.Result, err error) error { return failedCopy(err) }

func (r *Refill) insertion(table Table, rows int) string {
	tuples, width := make([]string, rows), len(table.Columns)
	for row := range tuples {
		places := make([]string, width)
		for i := range places {
			places[i] = r.dialect.copying().placeholder(row*width + i + 1)
		}
		tuples[row] = "(" + strings.Join(places, ", ") + ")"
	}
	return `INSERT INTO ` + quoted(table.Name) + ` (` + quoted(table.Columns...) + `) VALUES ` + strings.Join(tuples, ", ")
}

func (r *Refill) setLastID(table Table, lastID int64) error {
	if table.serial == "" || lastID == 0 {
		return nil
	}
	ctx, tx := r.SQL()
	for _, statement := range r.dialect.copying().setLastID {
		if err := failedFill(tx.ExecContext(ctx, statement, table.Name, table.serial, lastID)); err != nil {
			return err
		}
	}
	return nil
}

func (r *Refill) execute(statements ...string) error {
	for _, statement := range statements {
		if err := r.db.Exec(statement).Error; err != nil {
			return failedCopy(err)
		}
	}
	return nil
}
