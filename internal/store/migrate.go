package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"

	"github.com/pressly/goose/v3"

	"github.com/statusportal/portal/migrations"
)

// ErrNewerSchema means that a later version of the portal has used the database.
var ErrNewerSchema = errors.New("the database was last used by a newer version of the portal")

// Migrate brings the schema up to date. It returns a [fault.Unavailable] error
// if the database does not answer at all, or goes away meanwhile.
func (s *Store) Migrate(ctx context.Context) error {
	reach := func() error { return s.View(ctx, func(*Tx) error { return nil }) }
	if err := reach(); err != nil {
		return err
	}
	if err := s.migrate(ctx); err != nil {
		return cmp.Or(reach(), err)
	}
	return nil
}

func (s *Store) migrate(ctx context.Context) error {
	provider, err := s.migrationProvider()
	if err != nil {
		return fmt.Errorf("load migrations: %w", err)
	}
	// SQLite has no lock to hold across migrations. A process that loses the
	// race for one fails it, changing nothing, and finds it done on the next try.
	for range len(provider.ListSources()) + 1 {
		if _, err = provider.Up(ctx); err == nil {
			break
		}
	}
	if err != nil {
		return fmt.Errorf("migrate the database: %w", err)
	}
	current, known, err := provider.GetVersions(ctx)
	if err != nil {
		return fmt.Errorf("read the schema version: %w", err)
	}
	if current > known {
		return fmt.Errorf("%w: its schema is version %d, and this binary knows up to %d", ErrNewerSchema, current, known)
	}
	return nil
}

// migrationProvider shares the writer's pool, so it must not be closed.
func (s *Store) migrationProvider() (*goose.Provider, error) {
	pool, err := s.writer.DB()
	if err != nil {
		return nil, err
	}
	files, err := fs.Sub(migrations.Files, s.dialect.folder)
	if err != nil {
		return nil, err
	}
	options := []goose.ProviderOption{goose.WithDisableGlobalRegistry(true)}
	if s.dialect.migrationLock != nil {
		locker, err := s.dialect.migrationLock()
		if err != nil {
			return nil, err
		}
		options = append(options, goose.WithLocker(locker))
	}
	return goose.NewProvider(s.dialect.goose, pool, files, options...)
}
