// Package recurrence says when something recurs by the wall clock of a time zone.
//
// A date is a [time.Time] at midnight in UTC.
package recurrence

import (
	"iter"
	"slices"
	"time"
)

// A Frequency is the unit that a rule counts its interval in.
type Frequency string

// The frequencies.
const (
	Daily   Frequency = "daily"
	Weekly  Frequency = "weekly"
	Monthly Frequency = "monthly"
)

// A Week says which of a month's Tuesdays, say, is meant.
type Week string

// LastWeek is the fourth in some months, and the fifth in others.
const LastWeek Week = "last"

// Weeks returns those that every month has, in order.
func Weeks() []Week { return []Week{"first", "second", "third", "fourth", LastWeek} }

const day = 24 * time.Hour

// A Rule picks dates, and a span of time on each. Its other methods take it that [Rule.Check] has passed.
type Rule struct {
	Zone      Zone      `json:"zone"`
	Frequency Frequency `json:"frequency"`
	// Interval counts from the day, the week or the month of First. A week begins on Monday.
	Interval int `json:"interval"`
	// Weekdays are for a weekly rule, and for a monthly one with a MonthWeek.
	Weekdays []time.Weekday `json:"weekdays,omitempty"`
	// MonthDay stands for the last day of a month that is too short to have it.
	MonthDay  int  `json:"monthDay,omitempty"`
	MonthWeek Week `json:"monthWeek,omitempty"`
	// Clock is what the wall clock reads at each start, as the time after 00:00.
	Clock time.Duration `json:"clock"`
	// Duration is time that passes, whatever the wall clock does meanwhile.
	Duration time.Duration `json:"duration"`
	// First and Last are dates, and both count. Last is zero for no end.
	First time.Time `json:"first"`
	Last  time.Time `json:"last,omitzero"`
}

// A Span is one occurrence, with its times in UTC.
type Span struct{ Date, Start, End time.Time }

// On returns the span of a date, and whether the rule picks that date.
func (r Rule) On(date time.Time) (Span, bool) {
	if date.Before(r.First) || r.isOver(date) || !r.picks(date) {
		return Span{}, false
	}
	start := r.Zone.instant(date.Add(r.Clock))
	return Span{Date: date, Start: start, End: start.Add(r.Duration)}, true
}

// After yields the spans that start after a time, in order. Without a last date it never ends.
func (r Rule) After(at time.Time) iter.Seq[Span] {
	return func(yield func(Span) bool) {
		// A start in a skipped hour can slip past midnight.
		date := r.Zone.Date(at).Add(-day)
		if date.Before(r.First) {
			date = r.First
		}
		for ; !r.isOver(date); date = date.Add(day) {
			if span, ok := r.On(date); ok && span.Start.After(at) && !yield(span) {
				return
			}
		}
	}
}

// StartingSoonest returns the rule with the first date that gives the earliest span after now.
func (r Rule) StartingSoonest(now time.Time) Rule {
	r.First = r.Zone.Date(now)
	eager := r
	eager.Interval = 1
	for span := range eager.After(now) {
		r.First = span.Date
		break
	}
	return r
}

// Equal reports whether two rules say the same.
func (r Rule) Equal(other Rule) bool {
	return r.Zone.String() == other.Zone.String() && r.Frequency == other.Frequency && r.Interval == other.Interval &&
		slices.Equal(r.Weekdays, other.Weekdays) && r.MonthDay == other.MonthDay && r.MonthWeek == other.MonthWeek &&
		r.Clock == other.Clock && r.Duration == other.Duration && r.First.Equal(other.First) && r.Last.Equal(other.Last)
}

func (r Rule) isOver(date time.Time) bool { return !r.Last.IsZero() && date.After(r.Last) }

func (r Rule) picks(date time.Time) bool {
	switch r.Frequency {
	case Daily:
		return daysBetween(r.First, date)%r.Interval == 0
	case Weekly:
		return slices.Contains(r.Weekdays, date.Weekday()) && daysBetween(Monday(r.First), date)/7%r.Interval == 0
	default:
		months := (date.Year()-r.First.Year())*12 + int(date.Month()-r.First.Month())
		return months%r.Interval == 0 && r.picksInMonth(date)
	}
}

func (r Rule) picksInMonth(date time.Time) bool {
	length := date.AddDate(0, 1, -date.Day()).Day()
	switch {
	case r.MonthWeek == "":
		return date.Day() == min(r.MonthDay, length)
	case !slices.Contains(r.Weekdays, date.Weekday()):
		return false
	case r.MonthWeek == LastWeek:
		return date.Day()+7 > length
	default:
		return (date.Day()-1)/7 == slices.Index(Weeks(), r.MonthWeek)
	}
}

// Weekdays returns all seven, from Monday.
func Weekdays() []time.Weekday {
	return []time.Weekday{time.Monday, time.Tuesday, time.Wednesday, time.Thursday, time.Friday, time.Saturday, time.Sunday}
}

// Monday returns the date on which a date's week begins.
func Monday(date time.Time) time.Time { return date.AddDate(0, 0, -(int(date.Weekday())+6)%7) }

// daysBetween does not use [time.Time.Sub], which stops counting after 292 years.
func daysBetween(from, to time.Time) int {
	return int((to.Unix() - from.Unix()) / int64(day/time.Second))
}
