package store

import (
	"context"
	"database/sql"
	"sync"
	"time"

	"gorm.io/gorm"
)

// checkTimeout is how long the database may hang, twice running, before it counts as away.
const checkTimeout = 1500 * time.Millisecond

// presence is whether the database answered the last check.
type presence struct {
	mu sync.Mutex
	// stay ends when the database is found to be away.
	stay  context.Context //nolint:containedctx // It is a signal, and belongs to no request.
	leave context.CancelFunc
}

func (p *presence) set(present bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch {
	case !present:
		p.leave()
	case p.stay == nil || p.stay.Err() != nil:
		p.stay, p.leave = context.WithCancel(context.Background())
	}
}

func (p *presence) current() context.Context {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.stay
}

// Check runs a small read, whose outcome decides whether the database is away.
// While it is, every other transaction fails at once, also one that is waiting.
func (s *Store) Check(ctx context.Context, read func(*Tx) error) (err error) {
	for range 2 {
		attempt, cancel := context.WithTimeout(ctx, checkTimeout)
		err = s.transact(attempt, s.checker, s.readOptions(), read)
		cancel()
		if err == nil {
			break
		}
	}
	if ctx.Err() == nil {
		s.presence.set(err == nil)
	}
	return err
}

// IsAway reports whether the last [Store.Check] failed.
func (s *Store) IsAway() bool { return s.presence.current().Err() != nil }

func (s *Store) transactIfPresent(ctx context.Context, limit time.Duration, db *gorm.DB, options *sql.TxOptions, run func(*Tx) error) error {
	return s.whilePresent(ctx, limit, func(ctx context.Context) error { return s.transact(ctx, db, options, run) })
}

// whilePresent gives work a context that ends at a limit, or once the database is found to be away.
func (s *Store) whilePresent(ctx context.Context, limit time.Duration, work func(context.Context) error) error {
	stay := s.presence.current()
	if stay.Err() != nil {
		return Unavailable(nil)
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	defer context.AfterFunc(stay, cancel)()
	return work(ctx)
}
