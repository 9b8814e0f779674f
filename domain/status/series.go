package status

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/recurrence"
	"github.com/statusportal/portal/domain/redact"
)

// MaxSeries is how many series there can be at once.
const MaxSeries = 50

// A series has an id such as rs-12, and its occurrence on a date one such as rs-12-20270323.
const (
	seriesPrefix     = "rs-"
	occurrenceLayout = "-20060102"
)

// markLifetime is past the end of any occurrence on a date, whatever its zone and duration become.
const markLifetime = recurrence.MaxDuration + 3*24*time.Hour

// A Series is maintenance that recurs. Its next occurrence, and any that was
// moved, is an ordinary [Window]. The rest follow from its rule.
type Series struct {
	ID             string          `json:"id"`
	Reason         redact.Text     `json:"reason"`
	Blocking       bool            `json:"blocking"`
	AffectedScopes []string        `json:"affectedScopes"`
	Rule           recurrence.Rule `json:"rule"`
	CreatedBy      access.Actor    `json:"createdBy"`
	// ChangedAt is when it was last edited, or had an occurrence skipped or brought back.
	ChangedAt time.Time `json:"changedAt"`
	// Horizon is the time by which every start has been dealt with. No earlier one gets a window.
	Horizon time.Time `json:"horizon"`
	// Marks are by the id of an occurrence. The map is replaced, never modified.
	Marks map[string]Mark `json:"marks"`
}

// A Mark keeps an occurrence from getting a window.
type Mark string

const (
	unmarked Mark = ""
	// hadWindow outlasts the window, so that one which was cleared never comes back.
	hadWindow Mark = "window"
	skipped   Mark = "skipped"
)

// SeriesOf returns the series with this id, or the one that has the occurrence with this id.
func (f Facts) SeriesOf(id string) (Series, bool) {
	if series := lookUp(f.Series, func(s Series) bool { return s.ID == id || s.has(id) }); series != nil {
		return *series, true
	}
	return Series{}, false
}

func (s Series) has(occurrenceID string) bool { return strings.HasPrefix(occurrenceID, s.ID+"-") }

func (s Series) occurrenceID(date time.Time) string { return s.ID + date.Format(occurrenceLayout) }

// planned returns the window that the rule gives an occurrence, if it gives it one.
func (s Series) planned(occurrenceID string) (Window, bool) {
	date, err := time.Parse(occurrenceLayout, strings.TrimPrefix(occurrenceID, s.ID))
	if err != nil {
		return Window{}, false
	}
	span, ok := s.Rule.On(date)
	return s.window(span), ok
}

// window has the series itself ask for the end, so that a post for now can lengthen it and never shortens it.
func (s Series) window(span recurrence.Span) Window {
	return Window{
		ID: s.occurrenceID(span.Date), Reason: s.Reason, Blocking: s.Blocking, AffectedScopes: s.AffectedScopes,
		CreatedBy: s.CreatedBy, StartsAt: span.Start, Term: Term{s.ID: span.End},
	}
}

// next returns the first occurrence that is not over, has had no window and is not skipped.
func (s Series) next(now time.Time) (Window, bool) {
	for span := range s.Rule.After(s.horizonAt(now)) {
		if window := s.window(span); s.Marks[window.ID] == unmarked {
			return window, true
		}
	}
	return Window{}, false
}

// horizonAt also leaves behind what is over at now.
func (s Series) horizonAt(now time.Time) time.Time {
	return slices.MaxFunc([]time.Time{s.Horizon, now.Add(-s.Rule.Duration)}, time.Time.Compare)
}

// mark also drops the marks that no longer matter.
func (s *Series) mark(occurrenceID string, mark Mark, now time.Time) {
	s.Marks = writableCopy(s.Marks)
	s.Marks[occurrenceID] = mark
	oldest := s.occurrenceID(now.UTC().Add(-markLifetime))
	maps.DeleteFunc(s.Marks, func(id string, mark Mark) bool { return mark == unmarked || id < oldest })
}

// sameTimes reports whether two windows start and end together.
func (w Window) sameTimes(other Window) bool {
	return w.StartsAt.Equal(other.StartsAt) && w.Term.End().Equal(other.Term.End())
}
