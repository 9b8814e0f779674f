package service

import (
	"slices"
	"time"

	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/domain/uptime"
	"github.com/statusportal/portal/internal/store"
)

// load reads the whole ledger.
func load(tx *store.Tx, now time.Time) (stored ledger, err error) {
	if stored.facts, err = tx.Facts(); err != nil {
		return ledger{}, err
	}
	if stored.history, err = tx.History(store.Page{Size: status.HistoryLength}); err != nil {
		return ledger{}, err
	}
	if stored.uptime, err = tx.Uptime(); err != nil {
		return ledger{}, err
	}
	if stored.recent, err = tx.RecentIncidents(nil); err != nil {
		return ledger{}, err
	}
	stretches, err := tx.StretchesAfter(uptime.Horizon(now))
	stored.uptime = stored.uptime.Restate(stretches, now)
	return stored, err
}

// refresh returns the ledger with what others have stored since, and reads little else.
func (l ledger) refresh(tx *store.Tx, now time.Time) (_ ledger, err error) {
	known := l.facts
	if l.facts, err = tx.Facts(); err != nil {
		return ledger{}, err
	}
	var lastEntry int64
	if len(l.history) > 0 {
		lastEntry = l.history[0].ID
	}
	entries, err := tx.HistoryAfter(lastEntry, status.HistoryLength)
	if err != nil {
		return ledger{}, err
	}
	l.history = newestEntries(entries, l.history)
	if l.uptime, err = tx.UptimeSince(l.uptime, known.Revision); err != nil {
		return ledger{}, err
	}
	if l.facts.IncidentRevision == known.IncidentRevision {
		return l, nil
	}
	if l.recent, err = tx.RecentIncidents(l.recent); err != nil {
		return ledger{}, err
	}
	stretches, err := tx.StretchesSince(known.Revision)
	l.uptime = l.uptime.Restate(stretches, now)
	return l, err
}

// newestEntries joins two parts of the history, and keeps as much as a ledger holds.
func newestEntries(newer, older []status.Entry) []status.Entry {
	history := slices.Concat(newer, older)
	return history[:min(len(history), status.HistoryLength)]
}
