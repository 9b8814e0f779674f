package status

import "time"

// HoldAfterOutage is how long operators get to extend a lock whose end passed
// while the database was away.
const HoldAfterOutage = 5 * time.Minute

// Recover is the first change once the database takes writes again. No lock
// lifts while nobody could extend it, so each whose end has passed gets
// [HoldAfterOutage].
type Recover struct {
	// LostAt is when the database became unreachable; zero if it only refused writes.
	LostAt time.Time
}

func (c Recover) beforeDue(j *journal) {
	// A later entry means that another replica has recorded the outage, or never had one.
	if now := j.now; c.LostAt.After(j.facts.ChangedAt) {
		j.now, j.facts.Stale = c.LostAt, true
		j.record(Entry{Trigger: DependencyHealthChange, Headline: "The portal lost its database"})
		j.now = now
	}
	j.holdOverdue()
}

func (Recover) apply(j *journal) error {
	if j.facts.Stale {
		j.facts.Stale = false
		j.record(Entry{Trigger: DependencyHealthChange, Headline: "The portal has its database back"})
	}
	return nil
}

func (j *journal) holdOverdue() {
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
