package status

import (
	"slices"
	"time"
)

// An Occurrence is one time that a series runs.
type Occurrence struct {
	Window

	State OccurrenceState
	// Moved reports that its times are not those of the rule.
	Moved bool
}

// An OccurrenceState is how far an occurrence has come.
type OccurrenceState string

// Only an occurrence that is announced or running is among the windows.
const (
	Planned   OccurrenceState = "planned"
	Announced OccurrenceState = "announced"
	Running   OccurrenceState = "running"
	Skipped   OccurrenceState = "skipped"
)

// Occurrences lists those of a series by their start: each that is a window,
// and up to limit others that start after now and by until.
func (f Facts) Occurrences(series Series, now, until time.Time, limit int) []Occurrence {
	var list []Occurrence
	for span := range series.Rule.After(now) {
		if len(list) == limit || span.Start.After(until) {
			break
		}
		window := series.window(span)
		if mark := series.Marks[window.ID]; mark != hadWindow {
			list = append(list, Occurrence{Window: window, State: pick(mark == skipped, Skipped, Planned)})
		}
	}
	for _, window := range f.Windows {
		if series.has(window.ID) {
			planned, ok := series.planned(window.ID)
			list = append(list, Occurrence{
				Window: window, State: pick(window.started(now), Running, Announced), Moved: !ok || !window.sameTimes(planned),
			})
		}
	}
	slices.SortFunc(list, func(a, b Occurrence) int { return compareWindows(a.Window, b.Window) })
	return list
}

// NextOccurrences lists the first few of a series, however far apart they are.
func (f Facts) NextOccurrences(series Series, now time.Time, count int) []Occurrence {
	list := f.Occurrences(series, now, now.AddDate(1000, 0, 0), count)
	return list[:min(len(list), count)]
}

// Message returns what the public reads of a window.
func (w Window) Message() string { return w.Reason.Or(neutralMaintenance) }
