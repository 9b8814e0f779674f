package service

import (
	"context"
	"slices"
	"time"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/store"
)

// A transaction is one turn at changing the status.
type transaction struct {
	*store.Tx

	catalog *status.Catalog
	now     time.Time
	ledger  ledger
}

// commit runs work on the stored ledger. Once it returns, the change is durable
// and this portal serves it.
func (s *Service) commit(ctx context.Context, work func(*transaction) error) (*status.Situation, error) {
	var txn transaction
	err := s.options.Store.Update(ctx, func(tx *store.Tx) error {
		stored, err := s.load(tx)
		if err != nil {
			return err
		}
		s.mu.Lock()
		owesHold := s.contact.owesHold
		s.mu.Unlock()

		// The clock is read only now that it is this writer's turn, so that history runs forward.
		txn = transaction{Tx: tx, catalog: s.options.Catalog, now: s.now(), ledger: stored}
		var first status.Change = status.Advance{}
		if owesHold {
			first = status.HoldOverdue{}
		}
		if stored.facts.IsDue(txn.now) {
			if err := txn.apply(first, access.System()); err != nil {
				return err
			}
		}
		return work(&txn)
	})
	if err != nil {
		return nil, err
	}
	return s.confirm(txn.ledger, txn.now), nil
}

// commitOwn commits a change that the portal makes by itself.
func (s *Service) commitOwn(ctx context.Context, change status.Change) error {
	_, err := s.commit(ctx, func(txn *transaction) error { return txn.apply(change, access.System()) })
	return err
}

// apply stores a change together with its history.
func (txn *transaction) apply(change status.Change, actor access.Actor) error {
	outcome, err := status.Apply(txn.catalog, txn.ledger.facts, change, actor, txn.now)
	if err != nil || outcome.Facts.Revision == txn.ledger.facts.Revision {
		return err
	}
	if err := txn.SaveFacts(txn.ledger.facts, outcome.Facts); err != nil {
		return err
	}
	for i, entry := range outcome.Entries {
		if outcome.Entries[i], err = txn.AppendHistory(entry); err != nil {
			return err
		}
	}
	slices.Reverse(outcome.Entries)
	history := slices.Concat(outcome.Entries, txn.ledger.history)
	txn.ledger = ledger{facts: outcome.Facts, history: history[:min(len(history), status.HistoryLength)]}
	return nil
}
