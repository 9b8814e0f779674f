package service

import (
	"maps"
	"slices"
	"time"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/domain/uptime"
	"github.com/statusportal/portal/internal/store"
)

// offAfter is how long no portal may have marked itself alive before that time has no data.
const offAfter = 5 * aliveInterval / 2

// A transaction is one turn at changing the status.
type transaction struct {
	*store.Tx

	setup *Setup
	now   time.Time
	owed  debts
	// stored is what the database held at the start, and ledger what it will hold.
	stored, ledger ledger
	// wasOff reports that no portal was running until now.
	wasOff bool
}

// debts are what must be settled before any change.
type debts struct {
	isFirst, reconcile, hold bool
	lostAt                   time.Time
	// shownRevision is the highest that this portal has served.
	shownRevision int64
}

// settle brings the ledger up to now, under the current setup.
func (txn *transaction) settle() error {
	isEmpty := txn.ledger.facts.Revision == 0
	if txn.owed.isFirst {
		if err := txn.markTimeOff(); err != nil {
			return err
		}
	}
	if txn.owed.hold && !isEmpty {
		if err := txn.applyOwn(status.Recover{LostAt: txn.owed.lostAt}); err != nil {
			return err
		}
	}

	wasRestored := txn.stored.facts.Revision < txn.owed.shownRevision
	if txn.owed.reconcile || wasRestored {
		if err := txn.reconcile(); err != nil {
			return err
		}
	} else if txn.ledger.facts.IsDue(txn.now) {
		return txn.applyOwn(status.Advance{})
	}
	if wasRestored {
		// Clients would ignore the database's status for as long as its revision was lower.
		txn.ledger.facts.Revision = max(txn.ledger.facts.Revision, txn.owed.shownRevision+1)
	}
	return nil
}

func (txn *transaction) markTimeOff() error {
	aliveAt, err := txn.AliveAt()
	if txn.wasOff = !aliveAt.IsZero() && txn.now.Sub(aliveAt) > offAfter; txn.wasOff {
		txn.interruptProbed(aliveAt)
	}
	return err
}

func (txn *transaction) interruptProbed(since time.Time) {
	catalog := txn.setup.Catalog
	probed := append(catalog.ProbedComponents(), catalog.StoreComponent)
	txn.ledger.uptime = txn.ledger.uptime.Interrupt(probed, since, txn.setup.Zone)
}

func (txn *transaction) reconcile() error {
	if err := txn.applyOwn(status.Reconcile{}); err != nil {
		return err
	}
	// The uptime can change with no entry in the history, as when a component is removed.
	next := &txn.ledger
	next.uptime = observe(next.uptime, txn.setup, status.Resolve(txn.setup.Catalog, next.facts, txn.now), txn.now)
	if next.facts.Revision == txn.stored.facts.Revision && !maps.Equal(next.uptime.Records, txn.stored.uptime.Records) {
		next.facts.Revision++
	}
	return nil
}

func (txn *transaction) applyOwn(change status.Change) error {
	return txn.apply(change, access.System())
}

// apply makes a change, with its history and its effect on the uptime.
func (txn *transaction) apply(change status.Change, actor access.Actor) error {
	outcome, err := status.Apply(txn.setup.Catalog, txn.ledger.facts, change, actor, txn.now)
	if err != nil {
		return err
	}
	for i, entry := range outcome.Entries {
		if outcome.Entries[i], err = txn.AppendHistory(entry); err != nil {
			return err
		}
		txn.ledger.uptime = observe(txn.ledger.uptime, txn.setup, outcome.Views[i], entry.At)
		if txn.wasOff && entry.At.Before(txn.now) {
			txn.interruptProbed(entry.At)
		}
	}
	slices.Reverse(outcome.Entries)
	history := slices.Concat(outcome.Entries, txn.ledger.history)
	txn.ledger.facts, txn.ledger.history = outcome.Facts, history[:min(len(history), status.HistoryLength)]
	return nil
}

func (txn *transaction) save() error {
	if txn.ledger.facts.Revision == txn.stored.facts.Revision {
		return nil
	}
	if err := txn.SaveFacts(txn.stored.facts, txn.ledger.facts); err != nil {
		return err
	}
	return txn.SaveUptime(txn.stored.uptime, txn.ledger.uptime)
}

// observe adds a view to the uptime. Without the database, the probes' verdicts
// are shown but not kept, so their components have no data.
func observe(past uptime.Ledger, setup *Setup, view *status.PublicView, at time.Time) uptime.Ledger {
	past = past.Observe(view, at, setup.Zone)
	if !view.Stale {
		return past
	}
	unknown := slices.DeleteFunc(setup.Catalog.ProbedComponents(), func(id string) bool { return id == setup.Catalog.StoreComponent })
	return past.Interrupt(unknown, at, setup.Zone)
}
