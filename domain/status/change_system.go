package status

import "time"

// HoldAfterOutage is how long operators get to extend a lock whose end passed
// while the database was away.
const HoldAfterOutage = 5 * time.Minute

// Advance changes nothing but what [Apply] finds due.
type Advance struct{}

func (Advance) apply(*journal) error { return nil }

// Reconcile brings the facts in line with the catalog, at a start or a reload.
// It opens the history of an empty database.
type Reconcile struct{}

func (Reconcile) apply(j *journal) error {
	if j.facts.Revision == 0 {
		j.record(Entry{Trigger: SystemInit, Headline: "Status portal set up"})
		return nil
	}
	changed := Resolve(j.catalog, j.facts, j.now).State != j.facts.Recorded
	for i, pause := range j.facts.Pauses {
		if impact := j.catalog.scopeOf(pause).Impact; impact != pause.Impact {
			j.facts.Pauses[i].Impact, changed = impact, true
		}
	}
	for _, component := range j.catalog.Components {
		if _, known := j.facts.ComponentChanges[component.ID]; !known {
			changed = true
		}
	}
	if changed {
		j.record(Entry{Trigger: ConfigurationChanged, Headline: "Configuration changed"})
	}
	return nil
}

// HoldOverdue is the first change once the database is back. No lock lifts
// while nobody could extend it, so each whose end has passed gets [HoldAfterOutage].
type HoldOverdue struct{}

func (HoldOverdue) apply(*journal) error { return nil }

func (HoldOverdue) beforeDue(j *journal) {
	// Every end moves before any entry is made, so that none shows a moment unlocked.
	var pauses []Pause
	for i, pause := range j.facts.Pauses {
		if j.holdIfOverdue(&j.facts.Pauses[i].Term) {
			pauses = append(pauses, pause)
		}
	}
	var windows []Window
	for i := range j.facts.Windows {
		if window := &j.facts.Windows[i]; window.Blocking && j.holdIfOverdue(&window.Term) {
			window.StartRecorded = true
			windows = append(windows, *window)
		}
	}

	const verb = "held for five minutes, as it ended while the database was away"
	for _, window := range windows {
		j.recordWindow(window, verb)
	}
	for _, pause := range pauses {
		j.recordPause(pause, verb)
	}
}

func (j *journal) holdIfOverdue(term *Term) bool {
	return reached(term.End(), j.now) && j.lengthen(term, j.now.Add(HoldAfterOutage))
}
