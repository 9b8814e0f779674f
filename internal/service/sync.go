package service

import (
	"context"
	"time"

	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/store"
)

const (
	// syncInterval is how soon another replica's change, or an outage, is noticed.
	syncInterval = time.Second
	// syncTimeout is how long a database may hang before it counts as away.
	syncTimeout = 1500 * time.Millisecond
)

func (s *Service) untilSync() time.Duration {
	if situation := s.situation.Load(); situation != nil {
		if wait := situation.Facts.NextDue().Sub(s.now()); wait > 0 {
			return min(wait, syncInterval)
		}
	}
	return syncInterval
}

// sync follows the database, and records the starts and ends that are due.
func (s *Service) sync(ctx context.Context) {
	began := s.now()
	latest, err := s.read(ctx)
	if err != nil {
		// One broken connection is no outage.
		latest, err = s.read(ctx)
	}
	if ctx.Err() != nil {
		return
	}
	if err != nil {
		s.loseContact(err)
		return
	}

	s.mu.Lock()
	s.contact.checkedAt, s.contact.latency = began, s.now().Sub(began)
	s.mu.Unlock()

	if !latest.facts.IsDue(began) {
		s.confirm(latest, began)
		return
	}
	if err := s.commitOwn(ctx, status.Advance{}); err != nil && ctx.Err() == nil {
		s.options.Logger.Error("cannot record a start or an end; holding every lock", "error", err)
		s.mu.Lock()
		defer s.mu.Unlock()
		s.contact.owesHold = true
	}
}

func (s *Service) read(ctx context.Context) (latest ledger, err error) {
	ctx, cancel := context.WithTimeout(ctx, syncTimeout)
	defer cancel()
	err = s.options.Store.View(ctx, func(tx *store.Tx) error {
		latest, err = s.load(tx)
		return err
	})
	return latest, err
}

// load returns the stored ledger, which mostly is the one in memory.
func (s *Service) load(tx *store.Tx) (ledger, error) {
	revision, err := tx.Revision()
	if err != nil {
		return ledger{}, err
	}
	if known := s.situation.Load(); known != nil && known.Facts.Revision == revision {
		return ledger{facts: known.Facts, history: known.History}, nil
	}
	var stored ledger
	if stored.facts, err = tx.Facts(); err != nil {
		return ledger{}, err
	}
	stored.history, err = tx.History(store.Page{Size: status.HistoryLength})
	return stored, err
}

// confirm adopts a ledger that was stored, with nothing due, at a time. It
// returns a situation that is at least as new.
func (s *Service) confirm(stored ledger, at time.Time) *status.Situation {
	s.mu.Lock()
	defer s.mu.Unlock()

	wasLost := s.contact.lost()
	if wasLost {
		s.options.Logger.Info("the database is back")
	}
	s.contact.lostAt, s.contact.owesHold = time.Time{}, false
	// A read may finish after the write that followed it.
	if stored.facts.Revision >= s.ledger.facts.Revision && at.After(s.contact.confirmedAt) {
		s.contact.confirmedAt = at
	}
	if stored.facts.Revision > s.ledger.facts.Revision {
		s.ledger = stored
		return s.publishLocked()
	}
	if wasLost {
		return s.publishLocked()
	}
	return s.situation.Load()
}
