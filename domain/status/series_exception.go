package status

import (
	"time"

	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/domain/redact"
)

// maxMarks bounds the occurrences of one series that are skipped, moved or just over.
const maxMarks = 200

// SkipOccurrence leaves out one coming occurrence, or with Undo brings it back.
type SkipOccurrence struct {
	ID   string
	Undo bool
	Note redact.Text
}

func (c SkipOccurrence) apply(j *journal) error {
	series, window, err := j.comingOccurrence(NormalizeID(c.ID))
	if err != nil {
		return err
	}
	if isSkipped := series.Marks[window.ID] == skipped; isSkipped != c.Undo {
		return nil
	}
	series.mark(window.ID, pick(c.Undo, unmarked, skipped), j.now)
	series.ChangedAt = j.now
	if j.window(window.ID) != nil {
		j.withdraw(window.ID, "skipped", c.Note)
		return nil
	}
	day := window.StartsAt.In(series.Rule.Zone.Location).Format("2 Jan 2006")
	j.record(Entry{Trigger: SeriesChanged, Headline: window.kind() + " of " + day + pick(c.Undo, " brought back", " skipped"), Note: c.Note})
	return nil
}

// MoveOccurrence gives one coming occurrence other times, or with Undo those
// of its rule. It is announced at once, however far off it is.
type MoveOccurrence struct {
	ID   string
	Undo bool
	// EndsAt is zero for the duration of the series.
	StartsAt, EndsAt time.Time
}

func (c MoveOccurrence) apply(j *journal) error {
	series, window, err := j.comingOccurrence(NormalizeID(c.ID))
	if err != nil {
		return err
	}
	if series.Marks[window.ID] == skipped {
		return fault.New(fault.Conflict, "That occurrence is skipped. Bring it back first.")
	}
	moved := window
	if moved.StartsAt, moved.Term, err = c.times(*series, window.ID, j.now); err != nil {
		return err
	}
	switch announced := j.window(window.ID); {
	case moved.sameTimes(window):
	case announced != nil:
		j.replaceWindow(announced, moved)
	case len(j.facts.Windows) >= MaxWindows:
		return tooManyWindows()
	default:
		j.announce(series, moved)
	}
	return nil
}

func (c MoveOccurrence) times(series Series, id string, now time.Time) (time.Time, Term, error) {
	switch planned, ok := series.planned(id); {
	case c.Undo && ok && planned.StartsAt.After(now):
		return planned.StartsAt, planned.Term, nil
	case c.Undo:
		return time.Time{}, nil, fault.New(fault.Conflict, "The usual start of that occurrence has passed. Move it to a time to come, or skip it.")
	case !c.StartsAt.After(now):
		return time.Time{}, nil, fault.Field("scheduledStartAt", "must be a time in the future")
	case reached(c.EndsAt, c.StartsAt):
		return time.Time{}, nil, fault.Field("estimatedEndAt", "must be after the start")
	}
	return c.StartsAt, Term{series.ID: pick(c.EndsAt.IsZero(), c.StartsAt.Add(series.Rule.Duration), c.EndsAt)}, nil
}

// comingOccurrence finds one that has not started, which may be skipped, and its series.
func (j *journal) comingOccurrence(id string) (*Series, Window, error) {
	unknown := fault.Field("id", "must be that of a coming occurrence, such as rs-12-20270323")
	series := j.seriesOf(id)
	if series == nil {
		return nil, Window{}, unknown
	}
	if window := j.window(id); window != nil {
		if window.StartRecorded {
			return nil, Window{}, fault.New(fault.Conflict, "That occurrence is running. End or edit it as any other maintenance.")
		}
		return series, *window, nil
	}
	switch window, ok := series.planned(id); {
	case !ok || !window.StartsAt.After(j.now):
		return nil, Window{}, unknown
	case series.Marks[id] == hadWindow:
		return nil, Window{}, fault.New(fault.Conflict, "That occurrence was cancelled or has run, and does not come back. Announce a window instead.")
	case series.Marks[id] == unmarked && len(series.Marks) >= maxMarks:
		return nil, Window{}, fault.New(fault.Invalid, "At most %d occurrences of a series can be skipped or moved. Edit the series instead.", maxMarks)
	default:
		return series, window, nil
	}
}
