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

// A transaction is one turn at changing the status.
type transaction struct {
	*store.Tx

	setup *Setup
	now   time.Time
	owed  debts
	// stored is what the database held at the start, and ledger what it will hold.
	stored, ledger ledger
	// news gathers the entries, views and posts.
	news News
	// off is when no portal was running, and wentOff reports that the uptime has reached its start.
	off     gap
	wentOff bool
}

// debts are what must be settled before any change.
type debts struct {
	isFirst, reconcile, hold bool
	lostAt                   time.Time
	gap                      gap
	// shownRevision is the highest that this portal has served.
	shownRevision int64
}

// settle brings the ledger up to now, under the current setup.
func (txn *transaction) settle() error {
	isEmpty := txn.ledger.facts.Revision == 0
	if !txn.owed.gap.isZero() {
		if err := txn.findTimeOff(); err != nil {
			return err
		}
	}
	if txn.owed.hold && !isEmpty {
		// Only a write proves that the database takes them again.
		if err := txn.SetAliveAt(txn.now); err != nil {
			return err
		}
		if err := txn.applyOwn(status.Recover{LostAt: txn.owed.lostAt}); err != nil {
			return err
		}
	}

	wasRestored := txn.stored.facts.Revision < txn.owed.shownRevision
	if txn.owed.reconcile || wasRestored || isEmpty || !txn.off.isZero() {
		if err := txn.reconcile(); err != nil {
			return err
		}
	} else if txn.ledger.facts.IsDue(txn.now) {
		return txn.applyOwn(status.Advance{})
	}
	if wasRestored {
		// Clients would ignore the database's status for as long as its revision was lower.
		txn.ledger.facts.Revision = max(txn.ledger.facts.Revision, txn.owed.shownRevision+1)
		txn.ledger.facts.IncidentRevision = txn.stamp()
	}
	return nil
}

// findTimeOff narrows this portal's gap to the time in which no replica was running either.
func (txn *transaction) findTimeOff() error {
	aliveAt, err := txn.AliveAt()
	off := txn.owed.gap
	if aliveAt.After(off.since) {
		off.since = aliveAt
	}
	if !off.since.IsZero() && off.until.Sub(off.since) > offAfter {
		txn.off = off
	}
	return err
}

// observe adds a view to the uptime. Probed components have no data in the time off.
func (txn *transaction) observe(view *status.PublicView, at time.Time) {
	interrupt := func(since time.Time) {
		probed := append(txn.setup.Catalog.ProbedComponents(), txn.setup.Catalog.StoreComponent)
		txn.ledger.uptime = txn.ledger.uptime.Interrupt(probed, since, txn.setup.Zone)
	}
	if !txn.off.isZero() && !txn.wentOff && !at.Before(txn.off.since) {
		txn.wentOff = true
		interrupt(txn.off.since)
	}
	txn.ledger.uptime = observe(txn.ledger.uptime, txn.setup, view, at)
	if txn.wentOff && at.Before(txn.off.until) {
		interrupt(at)
	}
}

func (txn *transaction) reconcile() error {
	if err := txn.applyOwn(status.Reconcile{}); err != nil {
		return err
	}
	// The uptime can change with no entry in the history, as when a component is removed.
	next := &txn.ledger
	txn.observe(status.Resolve(txn.setup.Catalog, next.facts, txn.now), txn.now)
	if next.facts.Revision == txn.stored.facts.Revision && !maps.Equal(next.uptime.Records, txn.stored.uptime.Records) {
		next.facts.Revision++
	}
	return nil
}

func (txn *transaction) applyOwn(change status.Change) error {
	return txn.apply(change, access.System())
}

// apply makes a change, with its history, its effect on the uptime and the timelines of its windows.
func (txn *transaction) apply(change status.Change, actor access.Actor) error {
	outcome, err := status.Apply(txn.setup.Catalog, txn.ledger.facts, change, actor, txn.now)
	if err != nil {
		return err
	}
	for i, entry := range outcome.Entries {
		if outcome.Entries[i], err = txn.AppendHistory(entry); err != nil {
			return err
		}
		txn.observe(outcome.Views[i], entry.At)
	}
	txn.news.Entries, txn.news.Views = append(txn.news.Entries, outcome.Entries...), append(txn.news.Views, outcome.Views...)

	before, entries := txn.ledger.facts, slices.Clone(outcome.Entries)
	slices.Reverse(entries)
	txn.ledger.facts, txn.ledger.history = outcome.Facts, newestEntries(entries, txn.ledger.history)
	return txn.followWindows(before, outcome)
}

// stamp is higher than any revision that was stored or shown before the
// transaction, and no higher than the one in which it ends.
func (txn *transaction) stamp() int64 {
	return max(txn.stored.facts.Revision, txn.owed.shownRevision) + 1
}

func (txn *transaction) save() (err error) {
	if facts := &txn.ledger.facts; facts.IncidentRevision != txn.stored.facts.IncidentRevision {
		facts.Revision = max(facts.Revision, facts.IncidentRevision)
		if txn.ledger.recent, err = txn.RecentIncidents(txn.ledger.recent); err != nil {
			return err
		}
	}
	if txn.ledger.facts.Revision == txn.stored.facts.Revision {
		return nil
	}
	if err := txn.SaveFacts(txn.stored.facts, txn.ledger.facts); err != nil {
		return err
	}
	return txn.SaveUptime(txn.stored.uptime, txn.ledger.uptime, txn.ledger.facts.Revision)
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
