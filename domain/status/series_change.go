package status

import (
	"slices"
	"strconv"
	"time"

	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/domain/recurrence"
	"github.com/statusportal/portal/domain/redact"
)

// SeriesChanged is the trigger of a change to a series that touches no window.
const SeriesChanged Trigger = "maintenance_series_changed"

var _ = []Change{SetSeries{}, RemoveSeries{}, SkipOccurrence{}, MoveOccurrence{}}

// SetSeries makes a series, or edits the one with this ID. It starts nothing
// at once, and leaves a running occurrence as it is.
type SetSeries struct {
	ID     string
	Reason redact.Text
	// Rule may lack its first date. A series then keeps its own, and a new one starts as soon as it can.
	Rule recurrence.Rule
	// AffectedScopes and Blocking keep their values if nil. A new series
	// blocks, and affects everything.
	AffectedScopes []string
	Blocking       *bool
}

// Result returns the series as [Apply] would leave it, before any occurrence is announced.
func (c SetSeries) Result(catalog *Catalog, facts Facts, now time.Time) (Series, error) {
	series := Series{ID: seriesPrefix + strconv.FormatInt(facts.Revision+1, 10), Blocking: true}
	if c.ID != "" {
		known := lookUp(facts.Series, func(s Series) bool { return s.ID == NormalizeID(c.ID) })
		if known == nil {
			return Series{}, fault.Field("id", "must be that of a series; leave it out to make a new one")
		}
		series = *known
	}
	if c.Rule.First.IsZero() {
		c.Rule.First = series.Rule.First
	}
	if err := c.Rule.Check(); err != nil {
		return Series{}, err
	}
	if c.Rule.First.IsZero() {
		c.Rule = c.Rule.StartingSoonest(now)
	}
	series.Reason, series.Rule, series.ChangedAt, series.Horizon = c.Reason, c.Rule, now, now
	if c.Blocking != nil {
		series.Blocking = *c.Blocking
	}
	if c.AffectedScopes != nil {
		var err error
		if series.AffectedScopes, err = catalog.checkScopes("affectedScopes", c.AffectedScopes); err != nil {
			return Series{}, err
		}
	}
	for range series.Rule.After(now) {
		return series, nil
	}
	return Series{}, fault.Field("lastDate", "must leave at least one occurrence to come")
}

// SeriesID returns the id of the series that [Apply] makes or edits, given the
// same facts and time. It means nothing if the change is refused.
func (c SetSeries) SeriesID(catalog *Catalog, facts Facts, now time.Time) string {
	series, _ := c.Result(catalog, facts, now)
	if stored := c.stored(facts, series); stored != nil {
		return stored.ID
	}
	return series.ID
}

// stored returns the series that the change edits or repeats, or nil.
func (c SetSeries) stored(facts Facts, result Series) *Series {
	return lookUp(facts.Series, func(s Series) bool { return s.ID == result.ID || (c.ID == "" && s.equal(result)) })
}

func (c SetSeries) apply(j *journal) error {
	series, err := c.Result(j.catalog, j.facts, j.now)
	if err != nil {
		return err
	}
	stored := c.stored(j.facts, series)
	switch {
	case stored == nil && len(j.facts.Series) >= MaxSeries:
		return fault.New(fault.Invalid, "There can be at most %d series. Remove one first.", MaxSeries)
	case stored == nil:
		series.CreatedBy = j.actor
		j.facts.Series = append(j.facts.Series, series)
		j.record(Entry{Trigger: SeriesChanged, Headline: "Recurring maintenance set up", Reason: series.Reason})
	case !stored.equal(series):
		old := *stored
		*stored = series
		j.record(Entry{Trigger: SeriesChanged, Headline: "Recurring maintenance changed", Reason: series.Reason})
		for _, window := range j.comingWindows(old) {
			j.replan(window, old, stored)
		}
	}
	return nil
}

// replan has a coming window follow an edit of its series, in all that was not edited in the window itself.
func (j *journal) replan(window Window, old Series, series *Series) {
	was, _ := old.planned(window.ID)
	next, ok := series.planned(window.ID)
	if !window.sameTimes(was) {
		next.StartsAt, next.Term = window.StartsAt, window.Term
	}
	if !ok || !next.StartsAt.After(j.now) {
		series.mark(window.ID, unmarked, j.now)
		j.withdraw(window.ID, "cancelled", redact.Text{})
		return
	}
	next.Reason = pick(window.Reason == was.Reason, next.Reason, window.Reason)
	next.Blocking = pick(window.Blocking == was.Blocking, next.Blocking, window.Blocking)
	next.AffectedScopes = pick(slices.Equal(window.AffectedScopes, was.AffectedScopes), next.AffectedScopes, window.AffectedScopes)
	j.replaceWindow(j.window(window.ID), next)
}

// RemoveSeries removes a series and cancels what it has announced. A running
// occurrence lasts to its end, as the work may be under way.
type RemoveSeries struct {
	ID   string
	Note redact.Text
}

func (c RemoveSeries) apply(j *journal) error {
	series, ok := take(&j.facts.Series, func(s Series) bool { return s.ID == NormalizeID(c.ID) })
	if !ok {
		return nil
	}
	j.record(Entry{Trigger: SeriesChanged, Headline: "Recurring maintenance removed", Note: c.Note})
	for _, window := range j.comingWindows(series) {
		j.withdraw(window.ID, "cancelled", redact.Text{})
	}
	return nil
}

// comingWindows returns copies of those of a series that have not started.
func (j *journal) comingWindows(series Series) []Window {
	return slices.DeleteFunc(slices.Clone(j.facts.Windows), func(w Window) bool { return w.StartRecorded || !series.has(w.ID) })
}

func (s Series) equal(other Series) bool {
	return s.Reason == other.Reason && s.Blocking == other.Blocking && s.Rule.Equal(other.Rule) &&
		slices.Equal(s.AffectedScopes, other.AffectedScopes)
}
