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

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/internal/config"
	"github.com/statusportal/portal/internal/store"
)

func sqlitePath(dataDir string) string { return filepath.Join(dataDir, "portal.db") }

func openStore(settings *config.Settings) (*store.Store, error) {
	if settings.DatabaseURL.IsSet() {
		return store.OpenPostgres(settings.DatabaseURL.Reveal())
	}
	// SQLite would let everyone read the file, which matters in a folder that was already there.
	path := sqlitePath(settings.DataDir)
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600) //nolint:gosec // The operator chooses the folder.
	if err == nil {
		err = file.Close()
	}
	if err != nil && !errors.Is(err, fs.ErrExist) {
		return nil, fmt.Errorf("create the database: %w", err)
	}
	return store.OpenSQLite(path)
}

// describeDatabase says which database the settings mean, without its password.
func describeDatabase(settings *config.Settings) string {
	if !settings.DatabaseURL.IsSet() {
		return sqlitePath(settings.DataDir)
	}
	address, _, ok := locatePostgres(settings)
	if !ok {
		return "PostgreSQL"
	}
	return "PostgreSQL at " + address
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
	default:
		// The driver names the user, the database and the address, and never the password.
		return fault.New(fault.Unavailable, "cannot use %s: %v", describeDatabase(settings), outage.Cause)
	}
}
