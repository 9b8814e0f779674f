package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"syscall"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/internal/config"
	"github.com/statusportal/portal/internal/store"
	"github.com/statusportal/portal/internal/vault"
)

const checkDatabaseSettings = "check --data and PORTAL_DATABASE_URL"

func sqlitePath(dataDir string) string { return filepath.Join(dataDir, "portal.db") }

func makeDataFolder(settings *config.Settings) error {
	if err := os.MkdirAll(settings.DataDir, 0o700); err != nil {
		return fmt.Errorf("create the data folder: %w%s", err, diskAdvice(err))
	}
	return nil
}

func openStore(settings *config.Settings) (*store.Store, error) {
	if settings.DatabaseURL.IsSet() {
		return store.OpenPostgres(settings.DatabaseURL.Reveal())
	}
	// SQLite would let everyone read a new file, and would open one that it may not write without a word.
	path := sqlitePath(settings.DataDir)
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600) //nolint:gosec // The operator chooses the folder.
	if err == nil {
		err = file.Close()
	}
	if err != nil {
		return nil, fmt.Errorf("cannot write to the database: %w%s", err, diskAdvice(err))
	}
	return openExistingStore(settings)
}

// openExistingStore creates nothing.
func openExistingStore(settings *config.Settings) (*store.Store, error) {
	if settings.DatabaseURL.IsSet() {
		return store.OpenPostgres(settings.DatabaseURL.Reveal())
	}
	if err := requireDatabase(settings); err != nil {
		return nil, err
	}
	db, err := store.OpenSQLite(sqlitePath(settings.DataDir))
	if err != nil {
		return nil, fmt.Errorf("%w%s", err, diagnoseFolder(settings))
	}
	return db, nil
}

// requireDatabase refuses a SQLite file that is not there, which most often is a mistyped folder.
func requireDatabase(settings *config.Settings) error {
	if path := sqlitePath(settings.DataDir); !settings.DatabaseURL.IsSet() && isMissing(path) {
		return fmt.Errorf("there is no database at %s; %s", path, checkDatabaseSettings)
	}
	return nil
}

// diagnoseFolder returns what to add to an error of SQLite, which words a full
// disk as "disk I/O error" and a folder that it may not write as "unable to open".
func diagnoseFolder(settings *config.Settings) string {
	if settings.DatabaseURL.IsSet() {
		return ""
	}
	err := vault.Probe(settings.DataDir)
	if err == nil {
		return ""
	}
	return fmt.Sprintf("; cannot %v%s", err, diskAdvice(err))
}

// diskAdvice returns what to add to an error of the file system or the database.
func diskAdvice(err error) string {
	switch {
	case errors.Is(err, syscall.ENOSPC), errors.Is(err, syscall.EDQUOT), store.IsDiskFull(err):
		return ". The disk is full: free some space, and delete nothing in the data folder"
	case errors.Is(err, fs.ErrPermission), errors.Is(err, syscall.EROFS):
		return ". The data folder and its files must be writable by the user who runs the portal"
	default:
		return ""
	}
}

// describeDatabase says which database the settings mean, without its password.
func describeDatabase(settings *config.Settings) string {
	if !settings.DatabaseURL.IsSet() {
		return sqlitePath(settings.DataDir)
	}
	address, database, ok := locatePostgres(settings)
	if !ok {
		return "PostgreSQL"
	}
	return "PostgreSQL at " + address + "/" + database
}

// sanitizedDatabase names the database in the operator view.
func sanitizedDatabase(settings *config.Settings) string {
	if !settings.DatabaseURL.IsSet() {
		return "sqlite:" + filepath.Base(sqlitePath(settings.DataDir))
	}
	address, database, ok := locatePostgres(settings)
	if !ok {
		return "postgres:"
	}
	return "postgres://" + address + "/" + database
}

// locatePostgres returns the parts of the database URL that hold no credential.
func locatePostgres(settings *config.Settings) (address, database string, ok bool) {
	server, err := pgconn.ParseConfig(settings.DatabaseURL.Reveal())
	if err != nil {
		return "", "", false
	}
	return net.JoinHostPort(server.Host, strconv.Itoa(int(server.Port))), server.Database, true
}

// explainOutage rewords the store's answer to visitors for whoever runs the
// command, who needs to know which database failed and why. It keeps the code.
func explainOutage(settings *config.Settings, err error) error {
	outage, ok := errors.AsType[*fault.Error](err)
	switch {
	case !ok || outage.Code != fault.Unavailable || outage.Cause == nil:
		return err
	case errors.Is(err, context.Canceled):
		return errInterrupted
	case store.IsDiskFull(err):
		return fault.New(fault.Unavailable, "cannot use %s: %v%s", describeDatabase(settings), outage.Cause, diskAdvice(err))
	default:
		// The driver names the user, the database and the address, and never the password.
		return fault.New(fault.Unavailable, "cannot use %s: %v%s", describeDatabase(settings), outage.Cause, diagnoseFolder(settings))
	}
}
