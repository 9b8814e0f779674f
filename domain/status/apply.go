package status

import (
	"slices"
	"time"

	"github.com/statusportal/portal/domain/access"
)

// A Change is something that happens to the facts.
type Change interface {
	// apply edits the journal's facts and records what it did, or refuses.
	apply(*journal) error
}

var _ = []Change{
	PauseScope{},
	ResumeScope{},
	SetMaintenance{},
	ClearMaintenance{},
	DeclareDegradation{},
	ClearDegradation{},
	Extend{},
	Advance{},
	Reconcile{},
	Recover{},
	ObserveHealth{},
	TellIncident{},
}

// An Outcome is the facts after a change, and the history that led to them.
type Outcome struct {
	Facts Facts
	// Entries run oldest first. With none, nothing changed.
	Entries []Entry
	// Views holds, for each entry, what the public saw from then on.
	Views []*PublicView
}

// Apply records the starts and ends that are due at now, then makes the
// change. It leaves facts as they were. Its errors name the field at fault.
func Apply(catalog *Catalog, facts Facts, change Change, actor access.Actor, now time.Time) (Outcome, error) {
	j := newJournal(catalog, facts, now)
	j.shown = Resolve(catalog, j.facts, facts.ChangedAt).Components

	if early, ok := change.(interface{ beforeDue(*journal) }); ok {
		early.beforeDue(j)
	}
	for j.facts.IsDue(now) {
		// Each is recorded at its own time, but never before the entry that it follows.
		j.now = slices.MaxFunc([]time.Time{j.facts.NextDue(), j.facts.ChangedAt}, time.Time.Compare)
		j.recordDue()
	}
	j.now, j.actor = now, actor
	if err := change.apply(j); err != nil {
		return Outcome{}, err
	}
	// Only now, so that occurrences which came and went while nobody could store them are not played back.
	j.announceOccurrences()
	if len(j.entries) > 0 || j.unrecorded {
		j.facts.Revision++
	}
	return Outcome{Facts: j.facts, Entries: j.entries, Views: j.views}, nil
}

// A journal edits facts and writes their history as it goes.
type journal struct {
	catalog *Catalog
	facts   Facts
	actor   access.Actor
	now     time.Time
	entries []Entry
	views   []*PublicView
	// unrecorded reports an edit that must be stored, and is not worth an entry.
	unrecorded bool
	// shown is how the components looked at the last entry.
	shown map[string]ComponentView
}

func newJournal(catalog *Catalog, facts Facts, now time.Time) *journal {
	j := &journal{catalog: catalog, facts: facts.clone(), now: now, actor: access.System()}
	j.facts.ConfirmedAt, j.facts.Stale = time.Time{}, false
	return j
}

// record adds the entry for the edit that was just made.
func (j *journal) record(entry Entry) {
	view := Resolve(j.catalog, j.facts, j.now)
	for id, component := range view.Components {
		if _, known := j.facts.ComponentChanges[id]; !known || !component.looksLike(j.shown[id]) {
			j.facts.ComponentChanges[id] = j.now
		}
	}
	j.shown = view.Components

	entry.At, entry.Actor = j.now, j.actor
	entry.From, entry.To = j.facts.Recorded, view.State
	j.entries, j.views = append(j.entries, entry), append(j.views, view)
	j.facts.Recorded, j.facts.ChangedAt = view.State, j.now
}

// recordDue records one of the starts and ends that fall on the journal's time.
func (j *journal) recordDue() {
	starts := func(w Window) bool { return !w.StartRecorded && reached(w.StartsAt, j.now) }
	windowEnds := func(w Window) bool { return reached(w.Term.End(), j.now) }
	pauseEnds := func(p Pause) bool { return reached(p.Term.End(), j.now) }

	if i := slices.IndexFunc(j.facts.Windows, starts); i >= 0 {
		window := &j.facts.Windows[i]
		window.StartRecorded = true
		j.record(Entry{Trigger: MaintenanceEnabled, Headline: window.kind() + " started", Reason: window.Reason})
	} else if window, ok := take(&j.facts.Windows, windowEnds); ok {
		j.record(Entry{Trigger: MaintenanceExpired, Headline: window.kind() + " ended as planned"})
	} else if pause, ok := take(&j.facts.Pauses, pauseEnds); ok {
		j.record(Entry{Trigger: PauseExpired, Headline: j.catalog.scopeOf(pause).Label + " resumed as planned"})
	}
}

// take removes and returns the first item that matches.
func take[T any](items *[]T, matches func(T) bool) (item T, found bool) {
	i := slices.IndexFunc(*items, matches)
	if i < 0 {
		return item, false
	}
	item = (*items)[i]
	*items = slices.Delete(*items, i, i+1)
	return item, true
}

// lookUp returns the first item that matches, to be edited in place, or nil.
func lookUp[T any](items []T, matches func(T) bool) *T {
	if i := slices.IndexFunc(items, matches); i >= 0 {
		return &items[i]
	}
	return nil
}
