// Package uptime keeps each component's last 90 days, and works out its percentage.
//
// Everything here is pure. A [Ledger] learns only from the public view and
// from incidents, so it holds nothing that a visitor could not have read.
package uptime

import (
	"maps"
	"time"

	"github.com/statusportal/portal/domain/status"
)

// A Ledger is the past of every component. The zero value knows of none.
//
// It is a value: its methods return a new one that shares what did not change.
// Its fields are exported so that it can be stored, and must not be modified.
type Ledger struct {
	// Records are by component id.
	Records map[string]*Record `json:"records,omitempty"`
	// Stretches are what incidents add to the records, in order of their start.
	Stretches []*Stretch `json:"stretches,omitempty"`
}

// Observe returns the ledger in which, from at on, components are as the view
// shows them. One that has left the view has no data from then on, and is
// forgotten once its last day is out of the window.
func (l Ledger) Observe(view *status.PublicView, at time.Time, zone *time.Location) Ledger {
	at = normalize(at)
	oldest := DateOf(at, zone).windowStart()

	records := make(map[string]*Record, len(view.Components))
	for id, component := range view.Components {
		record := l.Records[id]
		if record == nil {
			record = &Record{FirstSeen: at, Open: Interval{Since: at}}
		}
		shown, lock := read(component)
		records[id] = record.enter(Interval{Shown: shown, Lock: lock, Since: at}, zone).from(oldest)
	}
	for id, record := range l.Records {
		if records[id] != nil {
			continue
		}
		if gone := record.enter(Interval{Since: at}, zone); DateOf(gone.Open.Since, zone) >= oldest {
			records[id] = gone.from(oldest)
		}
	}
	return Ledger{Records: records, Stretches: l.Stretches}
}

// Interrupt returns the ledger in which nobody watched the components from
// since until the next [Ledger.Observe]. They have no data for that time,
// unless an operator's pause or maintenance was in force.
func (l Ledger) Interrupt(components []string, since time.Time, zone *time.Location) Ledger {
	records := maps.Clone(l.Records)
	for _, id := range components {
		if record := records[id]; record != nil {
			lock := record.Open.Lock
			records[id] = record.enter(Interval{Shown: lock, Lock: lock, Since: normalize(since)}, zone)
		}
	}
	return Ledger{Records: records, Stretches: l.Stretches}
}
