package store

import (
	"strconv"
	"strings"
)

// A copyDialect is what differs between the two databases when whole tables are copied.
type copyDialect struct {
	// patience, if set, lifts the server's time limits for one transaction.
	patience string
	// hasTable takes a name, and selects a boolean.
	hasTable string
	// lastID takes a table and its serial column, and selects the highest id ever given, or zero.
	lastID string
	// setLastID are the statements that take the same two, and that id.
	setLastID []string
	// analyze, if set, goes before a table's name, and tells the planner what it now holds.
	analyze string
	// placeholder returns the nth, counting from 1.
	placeholder func(n int) string
	// text makes a string one that the database can hold.
	text func(string) string
}

var sqliteCopying = copyDialect{
	hasTable: `SELECT EXISTS (SELECT 1 FROM sqlite_schema WHERE type = 'table' AND name = ?1)`,
	lastID:   `SELECT COALESCE(MAX(seq), 0) FROM sqlite_sequence WHERE name = ?1`,
	setLastID: []string{
		`DELETE FROM sqlite_sequence WHERE name = ?1`,
		`INSERT INTO sqlite_sequence (name, seq) VALUES (?1, ?3)`,
	},
	placeholder: func(int) string { return "?" },
	text:        func(text string) string { return text },
}

var postgresCopying = copyDialect{
	patience: `SELECT set_config('statement_timeout', '0', true), set_config('idle_in_transaction_session_timeout', '0', true)`,
	hasTable: `SELECT EXISTS (SELECT 1 FROM pg_tables WHERE schemaname = current_schema() AND tablename = $1)`,
	lastID:   `SELECT COALESCE(pg_sequence_last_value(pg_get_serial_sequence($1, $2)::regclass), 0)`,
	setLastID: []string{
		`SELECT setval(pg_get_serial_sequence($1, $2), $3)`,
	},
	analyze:     `ANALYZE `,
	placeholder: func(n int) string { return "$" + strconv.Itoa(n) },
	text:        func(text string) string { return strings.ReplaceAll(text, "\x00", "\uFFFD") },
}

func (d dialect) copying() *copyDialect {
	if d.folder == "postgres" {
		return &postgresCopying
	}
	return &sqliteCopying
}

// quoted returns names from the migrations as a list in SQL.
func quoted(names ...string) string { return `"` + strings.Join(names, `", "`) + `"` }
