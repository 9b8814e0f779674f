package service

import (
	"context"
	"time"

	"github.com/statusportal/portal/domain/redact"
	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/store"
)

// commit runs work on the stored ledger. Once it returns, the change is durable
// and this portal serves it.
func (s *Service) commit(ctx context.Context, work func(*transaction) error) (*status.Situation, error) {
	var txn *transaction
	err := s.options.Store.Update(ctx, func(tx *store.Tx) (err error) {
		if txn, err = s.begin(tx); err != nil {
			return err
		}
		if err := txn.settle(); err != nil {
			return err
		}
		if err := work(txn); err != nil {
			return err
		}
		if err := txn.save(); err != nil {
			return err
		}
		if txn.ledger.facts.Revision == txn.stored.facts.Revision {
			return nil
		}
		if err := s.announce(txn); err != nil {
			return err
		}
		return tx.Signal(store.StatusChanged)
	})
	if err != nil {
		return nil, err
	}
	situation := s.adopt(txn)
	s.saveFacts()
	return situation, nil
}

func (s *Service) announce(txn *transaction) error {
	if s.options.Announce == nil {
		return nil
	}
	news := txn.news
	news.At, news.Catalog, news.Before, news.After = txn.now, txn.setup.Catalog, txn.stored.facts, txn.ledger.facts
	return s.options.Announce(txn.Tx, news)
}

// begin reads the clock only now that it is this writer's turn, so that history runs forward.
func (s *Service) begin(tx *store.Tx) (*transaction, error) {
	s.mu.Lock()
	known := s.ledger
	txn := &transaction{Tx: tx, setup: s.joint, now: s.now(), owed: debts{
		isFirst:       s.reconciled == nil,
		reconcile:     s.reconciled != s.joint,
		hold:          s.contact.owesHold,
		lostAt:        s.contact.lostAt,
		gap:           s.watch.gap,
		shownRevision: known.facts.Revision,
	}}
	s.mu.Unlock()

	revision, err := tx.Revision()
	if err != nil {
		return nil, err
	}
	switch {
	// Out of contact, the database may have been replaced by one with the same revision.
	case revision < known.facts.Revision || txn.owed.isFirst || txn.owed.hold:
		known, err = load(tx, txn.now)
	case revision > known.facts.Revision:
		known, err = known.refresh(tx, txn.now)
	}
	txn.stored, txn.ledger = known, known
	return txn, err
}

// adopt serves what a transaction committed, and returns a situation that is at least as new.
func (s *Service) adopt(txn *transaction) *status.Situation {
	s.mu.Lock()
	defer s.mu.Unlock()

	// Two commits can get here in either order.
	if txn.ledger.facts.Revision < s.ledger.facts.Revision {
		return s.situation.Load()
	}
	isNews := txn.ledger.facts.Revision > s.ledger.facts.Revision || txn.owed.isFirst || txn.owed.hold
	if stored, shown := txn.stored.facts.Revision, txn.owed.shownRevision; stored < shown {
		s.options.Logger.Error("the database is older than the status that was served, and takes its place; check the locks",
			"stored", stored, "served", shown)
	}
	if txn.owed.hold {
		s.options.Logger.Info("the database is back")
		s.contact.lostAt, s.contact.owesHold, s.contact.failure = time.Time{}, false, redact.Text{}
	}
	if s.watch.gap == txn.owed.gap {
		s.watch.gap = gap{}
	}
	s.ledger, s.reconciled = txn.ledger, txn.setup
	s.contact.confirm(txn.now)
	if isNews {
		s.publishLocked()
	}
	return s.situation.Load()
}
