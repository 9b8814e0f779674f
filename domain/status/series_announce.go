package status

import "slices"

// announceOccurrences gives each series a window for its next occurrence, and
// drops a series that has run its course.
func (j *journal) announceOccurrences() {
	for i := range j.facts.Series {
		series := &j.facts.Series[i]
		next, ok := series.next(j.now)
		comesFirst := func(w Window) bool { return series.has(w.ID) && !w.StartsAt.After(next.StartsAt) }
		if ok && !slices.ContainsFunc(j.facts.Windows, comesFirst) {
			j.announce(series, next)
		}
	}
	if slices.ContainsFunc(j.facts.Series, j.isSpent) {
		j.facts.Series, j.unrecorded = slices.DeleteFunc(j.facts.Series, j.isSpent), true
	}
}

func (j *journal) announce(series *Series, window Window) {
	series.mark(window.ID, hadWindow, j.now)
	window.StartRecorded = window.started(j.now)
	j.addWindow(window)
}

// isSpent counts a skipped occurrence as one that is left, since it can be brought back.
func (j *journal) isSpent(series Series) bool {
	return !series.Rule.Last.IsZero() && len(j.facts.NextOccurrences(series, j.now, 1)) == 0
}

// seriesOf returns the series that has an occurrence, to be edited in place, or nil.
func (j *journal) seriesOf(occurrenceID string) *Series {
	return lookUp(j.facts.Series, func(s Series) bool { return s.has(occurrenceID) })
}
