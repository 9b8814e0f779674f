package uptime

import (
	"slices"
	"time"
)

// causesPerDay bounds a day's size, however often its component changes.
const causesPerDay = 3

// A Day is the roll-up of one component on one date.
type Day struct {
	Date  Date      `json:"date"`
	Spent Durations `json:"spent"`
	// Causes are distinct, the worst first and then the earliest.
	Causes []Reading `json:"causes,omitempty"`
}

// Equal reports whether two days say the same.
func (d Day) Equal(other Day) bool {
	return d.Date == other.Date && d.Spent == other.Spent && slices.Equal(d.Causes, other.Causes)
}

// wholeDay returns a day that was spent in one condition.
func wholeDay(date Date, condition Condition, length time.Duration) Day {
	day := Day{Date: date}
	day.Spent[condition] = length
	return day
}

// with returns the day with more time spent in a condition.
func (d Day) with(reading Reading, spent time.Duration) Day {
	d.Spent[reading.Condition] += spent
	d.Causes = withCause(d.Causes, reading)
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
	causes = append(slices.Clone(causes), reading)
	slices.SortStableFunc(causes, func(a, b Reading) int { return int(b.Condition - a.Condition) })
	return causes[:min(len(causes), causesPerDay)]
}

// search returns where a date is, or would be, among days that are in order.
func search(days []Day, date Date) (index int, found bool) {
	return slices.BinarySearchFunc(days, date, func(day Day, date Date) int { return int(day.Date - date) })
}
