package status

import (
	"slices"

	"github.com/statusportal/portal/domain/redact"
)

// ClearMaintenance ends or cancels the window with this ID. With none, it ends
// those that are running and keeps those that are announced. An occurrence
// that is not a window yet is skipped.
type ClearMaintenance struct {
	ID   string
	Note redact.Text
}

func (c ClearMaintenance) apply(j *journal) error {
	id := NormalizeID(c.ID)
	if series := j.seriesOf(id); series != nil && series.Marks[id] == unmarked && j.window(id) == nil {
		if planned, ok := series.planned(id); ok && planned.StartsAt.After(j.now) {
			return SkipOccurrence{ID: id, Note: c.Note}.apply(j)
		}
	}
	for _, window := range slices.Clone(j.facts.Windows) {
		if window.ID != id && (id != "" || !window.StartRecorded) {
			continue
		}
		if series := j.seriesOf(window.ID); series != nil && window.StartRecorded {
			// It may have run on into the next one's time, which must not lock in its place.
			series.Horizon = j.now
		}
		j.withdraw(window.ID, pick(window.StartRecorded, "ended", "cancelled"), c.Note)
	}
	return nil
}

// withdraw removes a window that exists.
func (j *journal) withdraw(id, verb string, note redact.Text) {
	window, _ := take(&j.facts.Windows, func(w Window) bool { return w.ID == id })
	j.record(Entry{Trigger: MaintenanceCleared, Headline: window.kind() + " " + verb, Note: note})
}
