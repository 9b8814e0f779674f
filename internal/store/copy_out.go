package store

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"time"

	"github.com/pressly/goose/v3"
	"gorm.io/gorm"
)

// A Dump is one state of the whole database, at whatever version its schema has.
type Dump struct {
	*Tx

	// Schema is that version; zero for a database that no portal has used.
	Schema int64
	Tables []Table

	dialect dialect
}

// Dump runs read on one consistent state of the database, for as long as that
// takes. Writers go on meanwhile. It migrates nothing, and refuses with
// [ErrNewerSchema] what it cannot know the whole of.
func (s *Store) Dump(ctx context.Context, read func(*Dump) error) error {
	return s.transactWhole(ctx, s.reader, s.readOptions(), "", read)
}

// transactWhole returns the errors of run as they are, and has no time limit.
// The statement lock, if there is one, comes before any read.
func (s *Store) transactWhole(ctx context.Context, db *gorm.DB, options *sql.TxOptions, lock string, run func(*Dump) error) error {
	var runErr error
	err := db.WithContext(ctx).Transaction(func(begun *gorm.DB) error {
		for _, statement := range []string{lock, s.dialect.copying().patience} {
			if statement != "" {
				if err := begun.Exec(statement).Error; err != nil {
					return err
				}
			}
		}
		dump := &Dump{Tx: &Tx{db: begun}, dialect: s.dialect}
		if runErr = dump.readSchema(); runErr == nil {
			runErr = run(dump)
		}
		return runErr
	}, options)
	if runErr != nil {
		return runErr
	}
	return failedCopy(err)
}

// failedCopy tells the database's failures from those of the file at the other end.
func failedCopy(err error) error {
	if err == nil {
		return nil
	}
	return Unavailable(err)
}

func (d *Dump) readSchema() error {
	ctx, tx := d.SQL()
	isMigrated, err := d.hasTable(goose.DefaultTablename)
	if err != nil || !isMigrated {
		return err
	}
	if err := tx.QueryRowContext(ctx, `SELECT COALESCE(MAX(version_id), 0) FROM `+goose.DefaultTablename).Scan(&d.Schema); err != nil {
		return failedCopy(err)
	}
	known, err := LatestSchema()
	if err != nil {
		return err
	}
	if d.Schema > known {
		return fmt.Errorf("%w: its schema is version %d, and this binary knows up to %d", ErrNewerSchema, d.Schema, known)
	}
	d.Tables, err = TablesAt(ctx, d.Schema)
	return err
}

func (d *Dump) hasTable(name string) (has bool, err error) {
	ctx, tx := d.SQL()
	err = tx.QueryRowContext(ctx, d.dialect.copying().hasTable, name).Scan(&has)
	return has, failedCopy(err)
}

// Has reports whether the schema has a table yet.
func (d *Dump) Has(name string) bool {
	return slices.ContainsFunc(d.Tables, func(table Table) bool { return table.Name == name })
}

// LastID returns the highest id that a table ever gave a row, which may have
// been deleted since. It is zero for a table that numbers none.
func (d *Dump) LastID(table Table) (id int64, err error) {
	if table.serial != "" {
		ctx, tx := d.SQL()
		err = tx.QueryRowContext(ctx, d.dialect.copying().lastID, table.Name, table.serial).Scan(&id)
	}
	return id, failedCopy(err)
}

// EachRow gives visit the rows of a table one by one, in a slice that it reuses.
func (d *Dump) EachRow(table Table, visit func(row []any) error) error {
	query := `SELECT ` + quoted(table.Columns...) + ` FROM ` + quoted(table.Name) //nolint:gosec // The names are the migrations'.
	if len(table.key) > 0 {
		query += ` ORDER BY ` + quoted(table.key...)
	}
	ctx, tx := d.SQL()
	rows, err := tx.QueryContext(ctx, query)
	if err != nil {
		return failedCopy(err)
	}
	defer rows.Close()

	row, places := make([]any, len(table.Columns)), make([]any, len(table.Columns))
	for i := range row {
		places[i] = &row[i]
	}
	for rows.Next() {
		if err := rows.Scan(places...); err != nil {
			return failedCopy(err)
		}
		for i, stored := range row {
			var fits bool
			if row[i], fits = table.Kinds[i].normal(stored); !fits {
				return fmt.Errorf("%s.%s holds a value of the wrong type (%T)", table.Name, table.Columns[i], stored)
			}
		}
		if err := visit(row); err != nil {
			return err
		}
	}
	return failedCopy(rows.Err())
}

// normal returns a value in the form that is the same for both drivers. SQLite lets any column hold anything.
func (k ColumnKind) normal(stored any) (value any, fits bool) {
	switch typed := stored.(type) {
	case string:
		return stored, k == TextColumn
	case int64:
		if k == BooleanColumn {
			return typed != 0, true
		}
		return stored, k == IntegerColumn
	case float64:
		return stored, k == RealColumn
	case bool:
		return stored, k == BooleanColumn
	case time.Time:
		return typed.UTC(), k == TimeColumn
	case []byte:
		if k == TextColumn {
			return string(typed), true
		}
		if typed == nil {
			typed = []byte{} // It is empty, and not NULL.
		}
		return typed, k == BlobColumn
	default:
		return nil, stored == nil
	}
}
