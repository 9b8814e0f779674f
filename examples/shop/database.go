package main

import (
	"context"
	"database/sql"
	"os"
	"path/filepath"

	"github.com/riverqueue/river/riverdriver/riversqlite"
	"github.com/riverqueue/river/rivermigrate"
	_ "modernc.org/sqlite" // The driver.
)

// openDatabase returns a new database in a temporary folder, which discard removes.
func openDatabase(ctx context.Context) (db *sql.DB, discard func(), err error) {
	folder, err := os.MkdirTemp("", "shop-")
	if err != nil {
		return nil, nil, err
	}
	db, err = sql.Open("sqlite", filepath.Join(folder, "shop.db")+"?_pragma=journal_mode(WAL)")
	if err != nil {
		_ = os.RemoveAll(folder)
		return nil, nil, err
	}
	discard = func() {
		_ = db.Close()
		_ = os.RemoveAll(folder)
	}
	// SQLite has one writer; a second connection would fail with SQLITE_BUSY.
	db.SetMaxOpenConns(1)
	if err := migrate(ctx, db); err != nil {
		discard()
		return nil, nil, err
	}
	return db, discard, nil
}

func migrate(ctx context.Context, db *sql.DB) error {
	migrator, err := rivermigrate.New(riversqlite.New(db), nil)
	if err != nil {
		return err
	}
	if _, err := migrator.Migrate(ctx, rivermigrate.DirectionUp, nil); err != nil {
		return err
	}
	_, err = db.ExecContext(ctx, "CREATE TABLE orders (id INTEGER PRIMARY KEY, settled BOOLEAN NOT NULL DEFAULT FALSE)")
	return err
}
