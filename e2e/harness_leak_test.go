package e2e

import (
	"crypto/rand"
	"encoding/hex"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/statusportal/portal/internal/testenv"
)

// A leak is text that an operator might paste, and what must not come of it.
type leak struct {
	text    string
	secrets []string
}

// databaseError returns a real error of pgx, with the connection string that caused it.
func databaseError(t *testing.T) leak {
	t.Helper()
	password, address := rand.Text()[:12], testenv.ReserveAddress(t)
	connection := fmt.Sprintf("postgres://ledger:%s@%s/orders?sslmode=disable", password, address)
	_, err := pgx.Connect(t.Context(), connection)
	if err == nil {
		t.Fatalf("%s should be closed", address)
	}
	return leak{
		text: fmt.Sprintf("%v\nwhile connecting to %s", err, connection),
		// PostgreSQL prints binary columns in hex.
		secrets: []string{password, hex.EncodeToString([]byte(password)), address},
	}
}

// stored returns all that the portal keeps: the bytes of its files, which
// include SQLite's free pages and log, and every row in PostgreSQL.
func (p *portal) stored() string {
	p.t.Helper()
	var all strings.Builder
	must(p.t, filepath.WalkDir(p.folder, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(path)
		all.Write(content)
		return err
	}))
	if p.postgres != "" {
		all.WriteString(dumpPostgres(p.t, p.postgres))
	}
	return all.String()
}

func dumpPostgres(t *testing.T, url string) string {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), url)
	must(t, err)
	defer conn.Close(t.Context())
	column := func(query string) []string {
		rows, _ := conn.Query(t.Context(), query) // CollectRows reports the error.
		values, err := pgx.CollectRows(rows, pgx.RowTo[string])
		must(t, err)
		return values
	}

	var rows []string
	for _, table := range column("SELECT relid::regclass::text FROM pg_stat_user_tables") {
		rows = append(rows, column("SELECT whole::text FROM "+table+" whole")...)
	}
	return strings.Join(rows, "\n")
}
