package uptime

import (
	"sort"
	"time"
)

// Window is how many days are kept and shown, today included.
const Window = 90

const secondsPerDay = 24 * 60 * 60

// A Date is a day of the calendar, in no zone, counted from 1 January 1970.
type Date int

// DateOf returns the date that a zone's calendars show at a moment.
func DateOf(at time.Time, zone *time.Location) Date {
	year, month, day := at.In(zone).Date()
	return Date(time.Date(year, month, day, 0, 0, 0, 0, time.UTC).Unix() / secondsPerDay)
}

// Format prints the date with a layout of package time.
func (d Date) Format(layout string) string { return d.startInUTC().Format(layout) }

// String returns the date as 2006-01-02.
func (d Date) String() string { return d.Format(time.DateOnly) }

// windowStart returns the oldest date of the window that ends on d.
func (d Date) windowStart() Date { return d - Window + 1 }

func (d Date) startInUTC() time.Time { return time.Unix(int64(d)*secondsPerDay, 0).UTC() }

// start returns the first moment of the date in a zone.
func (d Date) start(zone *time.Location) time.Time {
	year, month, day := d.startInUTC().Date()
	midnight := time.Date(year, month, day, 0, 0, 0, 0, zone)
	if DateOf(midnight, zone) == d && DateOf(midnight.Add(-time.Second), zone) < d {
		return midnight
	}
	// Where clocks change at midnight, it is skipped or comes twice.
	earliest := (d - 1).startInUTC().Unix()
	seconds := sort.Search(2*secondsPerDay, func(i int) bool { return DateOf(time.Unix(earliest+int64(i), 0), zone) >= d })
	return time.Unix(earliest+int64(seconds), 0)
}

// normalize gives a time the precision that both databases keep.
func normalize(at time.Time) time.Time { return at.UTC().Truncate(time.Millisecond) }

// overlap returns how much of from..until lies within start..end.
func overlap(from, until, start, end time.Time) time.Duration {
	return max(0, min(until.Sub(from), until.Sub(start), end.Sub(from), end.Sub(start)))
}
