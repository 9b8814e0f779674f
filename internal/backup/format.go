// Package backup copies a whole database into one file and back, in a format
// that is the same for SQLite and PostgreSQL.
//
// A file is gzip over lines of JSON: a [Header]; for each table a heading and
// then its rows, as arrays; and a trailer. The tables are whichever the
// migrations make, so a new one needs no code here.
package backup

import (
	"errors"
	"time"

	"github.com/statusportal/portal/internal/auth"
)

const (
	formatName = "statusportal-backup"
	// formatVersion rises only for a change that an older reader would misread.
	formatVersion = 1
	// maxLine bounds the memory that reading a file takes.
	maxLine = 64 << 20
)

// What can be wrong with a file.
var (
	ErrNoBackup = errors.New("this is not a file that `portal backup` made")
	ErrDamaged  = errors.New("the backup is cut off or damaged")
	ErrNewer    = errors.New("the backup was made by a newer version of the portal")
)

// A Header is the first line of a backup.
type Header struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
	// Schema is the last migration that the database had.
	Schema    int64         `json:"schema"`
	CreatedAt time.Time     `json:"createdAt"`
	KeyProof  auth.KeyProof `json:"keyProof"`
}

// A heading comes before the rows of a table.
type heading struct {
	Table   string   `json:"table"`
	Columns []string `json:"columns"`
	// LastID keeps the id of a row that was deleted from being given again.
	LastID int64 `json:"lastId,omitempty"`
}

// A trailer is the last line.
type trailer struct {
	Rows Counts `json:"rows"`
	// SHA256 is over all the lines before. It shows accidents, and is no signature.
	SHA256 string `json:"sha256"`
}

// Counts has the number of rows in each table.
type Counts map[string]int64

// Total returns the number in all the tables.
func (c Counts) Total() (total int64) {
	for _, rows := range c {
		total += rows
	}
	return total
}

// A Summary is what a backup holds.
type Summary struct {
	Rows Counts
	// Unreadable is how many subscribers it holds only sealed, whom no new key can restore.
	Unreadable int64
}
