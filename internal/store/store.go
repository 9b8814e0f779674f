// Package store keeps what is happening in SQLite or PostgreSQL.
//
// All access goes through [Store.Update], [Store.View] and [Store.Glance].
// Updates run one at a time on both databases, so a rule that is checked inside
// one still holds when it commits.
package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/logger"

	"github.com/statusportal/portal/domain/fault"
)

// These turn a database that hangs into one that fails.
const (
	transactionTimeout = 8 * time.Second
	bulkTimeout        = 2 * time.Minute
)

// A Store is a handle on the database. It is safe for concurrent use.
type Store struct {
	// checker has a connection to itself, so that a busy portal is not taken for a database that is away.
	writer, reader, checker *gorm.DB
	// jobs is River's pool, which on SQLite is the writer's.
	jobs     *sql.DB
	dialect  dialect
	presence presence
	// isOutdated reports that the schema has become newer than this binary.
	isOutdated atomic.Bool
}

// A Tx is one transaction. Its methods are the store's queries.
type Tx struct {
	db *gorm.DB
	// committed is what to call once the transaction has committed.
	committed []func()
}

// AfterCommit has then called if the transaction commits. It must not block.
func (tx *Tx) AfterCommit(then func()) { tx.committed = append(tx.committed, then) }

// Update runs change in a transaction that is durable once Update returns nil.
// An error from change rolls it back. One that has no [fault.Code] and is no
// broken constraint is taken for an outage, and returned as [fault.Unavailable].
//
// SQLite has a single writing connection, so change must not call the Store.
func (s *Store) Update(ctx context.Context, change func(*Tx) error) error {
	return s.update(ctx, transactionTimeout, change)
}

// UpdateInBulk is [Store.Update] for a change that may take minutes, for which other writers wait.
func (s *Store) UpdateInBulk(ctx context.Context, change func(*Tx) error) error {
	return s.update(ctx, bulkTimeout, change)
}

func (s *Store) update(ctx context.Context, limit time.Duration, change func(*Tx) error) error {
	if s.isOutdated.Load() {
		return outdated()
	}
	return s.transactIfPresent(ctx, limit, s.writer, nil, func(tx *Tx) error {
		if s.dialect.lockWriters != "" {
			if err := tx.db.Exec(s.dialect.lockWriters).Error; err != nil {
				return fmt.Errorf("wait for other writers: %w", err)
			}
		}
		return change(tx)
	})
}

// View runs read on one consistent state of the database, without waiting for
// writers. It treats errors as [Store.Update] does.
func (s *Store) View(ctx context.Context, read func(*Tx) error) error {
	return s.transactIfPresent(ctx, transactionTimeout, s.reader, s.readOptions(), read)
}

// Glance is [Store.View] for a read of one query, which needs no transaction.
// On PostgreSQL that takes one round trip in place of three. It may call read again.
func (s *Store) Glance(ctx context.Context, read func(*Tx) error) error {
	return s.whilePresent(ctx, transactionTimeout, func(ctx context.Context) error {
		return s.attempt(ctx, func() (mayRepeat bool, err error) {
			return true, read(&Tx{db: s.reader.WithContext(ctx)})
		})
	})
}

func (s *Store) readOptions() *sql.TxOptions {
	return &sql.TxOptions{ReadOnly: true, Isolation: s.dialect.readIsolation}
}

// Close releases the connections.
func (s *Store) Close() error {
	return errors.Join(closePool(s.checker), closePool(s.reader), closePool(s.writer), s.jobs.Close())
}

// Unavailable returns the error for a request that needs the database while it is away.
func Unavailable(cause error) error {
	message := "The portal cannot reach its database. Try again shortly."
	if IsDiskFull(cause) {
		message = "The disk of the portal's database is full. Nothing was changed."
	}
	return &fault.Error{Code: fault.Unavailable, Message: message, RetryAfter: 5 * time.Second, Cause: cause}
}

func (s *Store) transact(ctx context.Context, db *gorm.DB, options *sql.TxOptions, run func(*Tx) error) error {
	var tx Tx
	err := s.attempt(ctx, func() (mayRepeat bool, err error) {
		err = db.WithContext(ctx).Transaction(func(begun *gorm.DB) error {
			tx.db = begun
			return run(&tx)
		}, options)
		return tx.db == nil, err
	})
	if err != nil {
		return err
	}
	for _, then := range tx.committed {
		then()
	}
	return nil
}

// attempt gets past a connection that fails before anything has been done, and reports an outage as one.
func (s *Store) attempt(ctx context.Context, try func() (mayRepeat bool, err error)) error {
	for attempt := 0; ; attempt++ {
		mayRepeat, err := try()
		if fault.CodeOf(err) != fault.Internal || isDefect(err) {
			return err
		}
		if !mayRepeat || ctx.Err() != nil || s.dialect.tryAgain == nil || !s.dialect.tryAgain(err, attempt) {
			return Unavailable(err)
		}
	}
}

// isDefect reports that the database works, and refused what the portal should not have asked.
func isDefect(err error) bool {
	return errors.Is(err, gorm.ErrDuplicatedKey) || errors.Is(err, gorm.ErrForeignKeyViolated) ||
		errors.Is(err, gorm.ErrCheckConstraintViolated)
}

// open connects the pools. If one fails, it closes those before it.
func open(kind dialect, writing, reading func() gorm.Dialector, writers, readers int) (_ *Store, err error) {
	s := &Store{dialect: kind}
	if s.writer, err = openPool(writing(), writers); err != nil {
		return nil, err
	}
	if s.reader, err = openPool(reading(), readers); err != nil {
		return nil, errors.Join(err, closePool(s.writer))
	}
	if s.checker, err = openPool(reading(), 1); err != nil {
		return nil, errors.Join(err, closePool(s.reader), closePool(s.writer))
	}
	if s.jobs, err = kind.jobPool(s.writer); err != nil {
		return nil, errors.Join(err, closePool(s.checker), closePool(s.reader), closePool(s.writer))
	}
	s.presence.set(true)
	return s, nil
}

func openPool(dialector gorm.Dialector, connections int) (*gorm.DB, error) {
	db, err := gorm.Open(dialector, &gorm.Config{
		// GORM would log bound values. Errors are returned, and logged by callers.
		Logger:                 logger.Discard,
		TranslateError:         true,
		SkipDefaultTransaction: true,
		DisableAutomaticPing:   true,
	})
	if err != nil {
		return nil, err
	}
	pool, err := db.DB()
	if err != nil {
		return nil, err
	}
	pool.SetMaxOpenConns(connections)
	pool.SetMaxIdleConns(connections)
	return db, nil
}

func closePool(db *gorm.DB) error {
	pool, err := db.DB()
	if err != nil {
		return err
	}
	return pool.Close()
}
