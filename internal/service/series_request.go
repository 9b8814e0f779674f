package service

import (
	"strings"

	"github.com/statusportal/portal/domain/recurrence"
	"github.com/statusportal/portal/domain/status"
)

// SetSeries makes or edits recurring maintenance.
type SetSeries struct {
	Reason         string   `json:"reason"`
	ID             *string  `json:"id"`
	TimeZone       string   `json:"timeZone"`
	Frequency      string   `json:"frequency"`
	Interval       *int     `json:"interval"`
	Weekdays       []string `json:"weekdays"`
	MonthDay       int      `json:"monthDay"`
	MonthWeek      string   `json:"monthWeek"`
	StartTime      string   `json:"startTime"`
	Duration       string   `json:"duration"`
	FirstDate      *string  `json:"firstDate"`
	LastDate       *string  `json:"lastDate"`
	AffectedScopes []string `json:"affectedScopes"`
	Blocking       *bool    `json:"blocking"`
}

func (SetSeries) action() string { return "series.set" }

func (q SetSeries) plan(read *reader) plan {
	reason := read.reason(q.Reason)
	change := status.SetSeries{Reason: reason.Text, AffectedScopes: q.AffectedScopes, Blocking: q.Blocking}
	if q.ID != nil {
		change.ID = read.requiredID(*q.ID, "a series, or be left out")
	}
	change.Rule = recurrence.Rule{
		Frequency: recurrence.Frequency(status.NormalizeID(q.Frequency)),
		Interval:  1,
		Weekdays:  read.weekdays(q.Weekdays),
		MonthDay:  q.MonthDay,
		MonthWeek: recurrence.Week(status.NormalizeID(q.MonthWeek)),
		Clock:     read.wallClock(q.StartTime),
		Zone:      read.zone(q.TimeZone),
		Duration:  read.duration(q.Duration),
		First:     read.date("firstDate", q.FirstDate),
		Last:      read.date("lastDate", q.LastDate),
	}
	if q.Interval != nil {
		change.Rule.Interval = *q.Interval
	}
	return plan{change: change, target: change.ID, reason: reason}
}

// DescribeSeries returns the request that would set a series as it is.
func DescribeSeries(series status.Series) SetSeries {
	rule := series.Rule
	described := SetSeries{
		Reason: series.Reason.String(), ID: &series.ID, TimeZone: rule.Zone.String(),
		Frequency: string(rule.Frequency), Interval: &rule.Interval, Weekdays: []string{}, MonthDay: rule.MonthDay, MonthWeek: string(rule.MonthWeek),
		StartTime: rule.StartTime(), Duration: rule.ShortDuration(), FirstDate: formatDate(rule.First), LastDate: formatDate(rule.Last),
		AffectedScopes: append([]string{}, series.AffectedScopes...), Blocking: &series.Blocking,
	}
	for _, weekday := range rule.Weekdays {
		described.Weekdays = append(described.Weekdays, strings.ToLower(weekday.String()))
	}
	return described
}

// RemoveSeries removes recurring maintenance.
type RemoveSeries struct {
	ID     string `json:"id"`
	Reason string `json:"reason"`
}

func (RemoveSeries) action() string { return "series.remove" }

func (q RemoveSeries) plan(read *reader) plan {
	id, note := read.requiredID(q.ID, "a series"), read.note(q.Reason)
	return plan{change: status.RemoveSeries{ID: id, Note: note.Text}, target: id, reason: note}
}

// SkipOccurrence leaves out one occurrence of a series, or brings it back.
type SkipOccurrence struct {
	ID     string `json:"id"`
	Reason string `json:"reason"`
	Undo   bool   `json:"undo"`
}

func (SkipOccurrence) action() string { return "occurrence.skip" }

func (q SkipOccurrence) plan(read *reader) plan {
	id, note := read.requiredID(q.ID, "an occurrence"), read.note(q.Reason)
	return plan{change: status.SkipOccurrence{ID: id, Undo: q.Undo, Note: note.Text}, target: occurrenceTarget(id, q.Undo), reason: note}
}

// MoveOccurrence gives one occurrence of a series other times, or its usual ones.
type MoveOccurrence struct {
	ID               string  `json:"id"`
	ScheduledStartAt *string `json:"scheduledStartAt"`
	EstimatedEndAt   *string `json:"estimatedEndAt"`
	Undo             bool    `json:"undo"`
}

func (MoveOccurrence) action() string { return "occurrence.move" }

func (q MoveOccurrence) plan(read *reader) plan {
	change := status.MoveOccurrence{
		ID: read.requiredID(q.ID, "an occurrence"), Undo: q.Undo,
		StartsAt: read.time("scheduledStartAt", q.ScheduledStartAt), EndsAt: read.time("estimatedEndAt", q.EstimatedEndAt),
	}
	if q.Undo && (q.ScheduledStartAt != nil || q.EstimatedEndAt != nil) {
		read.refuse("undo", "cannot go with a time")
	}
	return plan{change: change, target: occurrenceTarget(change.ID, q.Undo)}
}

// occurrenceTarget lets the audit trail tell an action from its undoing.
func occurrenceTarget(id string, isUndo bool) string {
	if isUndo {
		return id + " (undone)"
	}
	return id
}
