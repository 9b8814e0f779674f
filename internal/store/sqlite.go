package store

import (
	"database/sql"
	"fmt"
	"net/url"
	"path/filepath"

	"github.com/libtnb/sqlite"
	"github.com/pressly/goose/v3"
	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/riverdriver/riversqlite"
	"gorm.io/gorm"
)

const (
	sqliteReaders = 4

	// The page caches are small, as the kernel's is behind them. By default each connection keeps
	// 500 pages, which the driver's allocator rounds up to 4 MB and never gives back.
	writerCache, readerCache = "cache_size(128)", "cache_size(32)"
)

// OpenSQLite opens the database in the file at path, creating it if need be.
func OpenSQLite(path string) (*Store, error) {
	writing := func() gorm.Dialector {
		// FULL, so that an acknowledged pause survives a power cut.
		return sqlite.Open(sqliteDSN(path, "immediate", "journal_mode(WAL)", "synchronous(FULL)", writerCache))
	}
	reading := func() gorm.Dialector { return sqlite.Open(sqliteDSN(path, "deferred", "query_only(1)", readerCache)) }
	s, err := open(dialect{
		folder:    "sqlite",
		goose:     goose.DialectSQLite3,
		jobPool:   (*gorm.DB).DB,
		jobDriver: func(pool *sql.DB) riverdriver.Driver[*sql.Tx] { return riversqlite.New(pool) },
	}, writing, reading, 1, sqliteReaders)
	if err != nil {
		return nil, fmt.Errorf("open %s: %w", path, err)
	}
	return s, nil
}

// sqliteDSN puts the pragmas in the name, so that every connection gets them.
func sqliteDSN(path, lock string, pragmas ...string) string {
	query := url.Values{
		"_txlock":   {lock},
		"_timezone": {"UTC"},
		"_pragma":   append([]string{"busy_timeout(5000)", "foreign_keys(1)"}, pragmas...),
	}
	file := url.URL{Path: filepath.ToSlash(path)}
	return "file:" + file.EscapedPath() + "?" + query.Encode()
}
