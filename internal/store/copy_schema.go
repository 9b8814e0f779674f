package store

import (
	"context"
	"database/sql"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/libtnb/sqlite"
	"github.com/pressly/goose/v3"

	"github.com/statusportal/portal/migrations"
)

// A ColumnKind says which Go type a column's values have. NULL is nil.
type ColumnKind int

// The kinds, whose values are string, int64, float64, bool, time.Time and []byte.
const (
	TextColumn ColumnKind = iota
	IntegerColumn
	RealColumn
	BooleanColumn
	TimeColumn
	BlobColumn
)

var columnKinds = map[string]ColumnKind{
	"TEXT": TextColumn, "INTEGER": IntegerColumn, "BIGINT": IntegerColumn, "REAL": RealColumn,
	"BOOLEAN": BooleanColumn, "DATETIME": TimeColumn, "BLOB": BlobColumn,
}

// A Table is one that the migrations make, as both databases have it.
type Table struct {
	Name    string
	Columns []string
	// Kinds has an entry for each column.
	Kinds []ColumnKind

	// key is the primary key, and serial its column if the database numbers the rows.
	key    []string
	serial string
}

// IsTransient reports that the rows are about running portals alone, and mean nothing in a copy.
func (t Table) IsTransient() bool { return t.Name == "replicas" || t.Name == "probe_reports" }

// A migrationScript is one file of migrations/.
type migrationScript struct {
	version int64
	sql     string
}

// migrationScripts returns a database's migrations, oldest first.
func migrationScripts(folder string) ([]migrationScript, error) {
	paths, err := fs.Glob(migrations.Files, folder+"/*.sql")
	if err != nil {
		return nil, err
	}
	scripts := make([]migrationScript, len(paths))
	for i, path := range paths {
		content, err := fs.ReadFile(migrations.Files, path)
		if err != nil {
			return nil, err
		}
		scripts[i].sql = string(content)
		if scripts[i].version, err = goose.NumericComponent(path); err != nil {
			return nil, err
		}
	}
	return scripts, nil
}

// LatestSchema returns the newest version of the schema that this binary knows.
func LatestSchema() (int64, error) {
	scripts, err := migrationScripts("sqlite")
	if err != nil {
		return 0, err
	}
	return scripts[len(scripts)-1].version, nil
}

// TablesAt returns the tables at a version of the schema, each after those that it refers to.
//
// It asks a model in memory. So both databases get the same answer, and a table
// that another program keeps beside the portal's is never taken for one of them.
func TablesAt(ctx context.Context, version int64) ([]Table, error) {
	scripts, err := migrationScripts("sqlite")
	if err != nil {
		return nil, err
	}
	pool, err := sql.Open(sqlite.DriverName, ":memory:")
	if err != nil {
		return nil, err
	}
	defer pool.Close()
	tx, err := pool.BeginTx(ctx, nil)
	if err != nil {
		return nil, err
	}
	defer func() { _ = tx.Rollback() }()

	for _, script := range scripts {
		if script.version <= version {
			if _, err := tx.ExecContext(ctx, script.sql); err != nil {
				return nil, fmt.Errorf("model migration %d: %w", script.version, err)
			}
		}
	}
	model := schemaModel{tx: tx}
	err = model.addAll(ctx, `SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite_%' ORDER BY name`)
	return model.tables, err
}

// A schemaModel describes the tables of an SQLite database.
type schemaModel struct {
	tx      *sql.Tx
	visited []string
	tables  []Table
}

// addAll adds the tables that a query names, and before each those that it refers to.
func (m *schemaModel) addAll(ctx context.Context, query string, values ...any) error {
	names, err := m.list(ctx, query, values...)
	if err != nil {
		return err
	}
	for _, name := range names {
		if slices.Contains(m.visited, name) {
			continue
		}
		m.visited = append(m.visited, name)
		if err := m.addAll(ctx, `SELECT "table" FROM pragma_foreign_key_list(?)`, name); err != nil {
			return err
		}
		table, err := m.describe(ctx, name)
		if err != nil {
			return err
		}
		m.tables = append(m.tables, table)
	}
	return nil
}

func (m *schemaModel) describe(ctx context.Context, name string) (Table, error) {
	table := Table{Name: name}
	declarations, err := m.list(ctx, `SELECT name || ' ' || upper(type) FROM pragma_table_info(?) ORDER BY cid`, name)
	if err != nil {
		return Table{}, err
	}
	for _, declaration := range declarations {
		column, declared, _ := strings.Cut(declaration, " ")
		kind, isPlain := columnKinds[declared]
		if !isPlain {
			return Table{}, fmt.Errorf("%s.%s is of the type %s, which cannot be copied", name, column, declared)
		}
		table.Columns, table.Kinds = append(table.Columns, column), append(table.Kinds, kind)
	}
	if table.key, err = m.list(ctx, `SELECT name FROM pragma_table_info(?) WHERE pk > 0 ORDER BY pk`, name); err != nil {
		return Table{}, err
	}
	var isNumbered bool
	err = m.tx.QueryRowContext(ctx, `SELECT sql LIKE '%AUTOINCREMENT%' FROM sqlite_schema WHERE name = ?`, name).Scan(&isNumbered)
	if isNumbered {
		table.serial = table.key[0]
	}
	return table, err
}

func (m *schemaModel) list(ctx context.Context, query string, values ...any) (texts []string, err error) {
	rows, err := m.tx.QueryContext(ctx, query, values...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var text string
		if err := rows.Scan(&text); err != nil {
			return nil, err
		}
		texts = append(texts, text)
	}
	return texts, rows.Err()
}
