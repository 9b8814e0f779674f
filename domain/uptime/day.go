package uptime

import (
	"slices"
	"time"
)

// These bound a day's size, however often its component changes.
const (
	causesPerDay = 3
	spansPerDay  = 24
)

// A Day is the roll-up of one component on one date.
type Day struct {
	Date  Date      `json:"date"`
	Spent Durations `json:"spent"`
	// Causes are distinct, the worst first and then the earliest.
	Causes []Reading `json:"causes,omitempty"`
	// Spans say when the time was spent, so that an incident is not counted on top
	// of it. They run oldest first and stop at [spansPerDay]. A [Summary] has none.
	Spans []Span `json:"spans,omitempty"`
}

// A Span is time in one condition. Its bounds are Unix times in milliseconds.
type Span struct {
	Condition Condition `json:"c"`
	From      int64     `json:"f"`
	Until     int64     `json:"u"`
}

func (s Span) length() time.Duration {
	return time.Duration(max(s.Until, s.From)-s.From) * time.Millisecond
}

// within returns the part of the span that lies in from..until, which may have no length.
func (s Span) within(from, until int64) Span {
	return Span{s.Condition, max(s.From, from), min(s.Until, until)}
}

// Equal reports whether two days say the same.
func (d Day) Equal(other Day) bool {
	return d.Date == other.Date && d.Spent == other.Spent && slices.Equal(d.Causes, other.Causes) && slices.Equal(d.Spans, other.Spans)
}

// wholeDay returns a day that was spent in one condition.
func wholeDay(date Date, condition Condition, length time.Duration) Day {
	day := Day{Date: date}
	day.Spent[condition] = length
	return day
}

// with returns the day with more time spent in a condition.
func (d Day) with(span Span, cause string) Day {
	d.Spent[span.Condition] += span.length()
	d.Causes = withCause(d.Causes, Reading{span.Condition, cause})
	switch last := len(d.Spans) - 1; {
	case last >= 0 && d.Spans[last].Condition == span.Condition && d.Spans[last].Until == span.From:
		d.Spans = slices.Clone(d.Spans)
		d.Spans[last].Until = span.Until
	case len(d.Spans) < spansPerDay:
		d.Spans = append(slices.Clip(d.Spans), span)
	}
	return d
}

// plus returns the day with the time and the causes of another added.
func (d Day) plus(other Day) Day {
	d.Spent.add(&other.Spent)
	for _, cause := range other.Causes {
		d.Causes = withCause(d.Causes, cause)
	}
	return d
}

// withCause leaves causes as it is, since older ledgers share it.
func withCause(causes []Reading, reading Reading) []Reading {
	if reading.Cause == "" || slices.Contains(causes, reading) {
		return causes
	}
	if len(causes) == causesPerDay && reading.Condition <= causes[causesPerDay-1].Condition {
		return causes
	}
	causes = append(slices.Clone(causes), reading)
	slices.SortStableFunc(causes, func(a, b Reading) int { return int(b.Condition - a.Condition) })
	return causes[:min(len(causes), causesPerDay)]
}

// PutDay puts a day in its place among days that are in order, and modifies them.
func PutDay(days []Day, day Day) []Day {
	i, found := search(days, day.Date)
	if !found {
		return slices.Insert(days, i, day)
	}
	days[i] = day
	return days
}

// search returns where a date is, or would be, among days that are in order.
func search(days []Day, date Date) (index int, found bool) {
	return slices.BinarySearchFunc(days, date, func(day Day, date Date) int { return int(day.Date - date) })
}
