package uptime

import (
	"slices"
	"time"
)

// A Record is one component's past. It is never modified, so two ledgers that
// hold the same pointer agree about that component.
type Record struct {
	// FirstSeen is a moment and not a date, so that no zone has a say in how long the component has been watched.
	FirstSeen time.Time `json:"firstSeen"`
	Open      Interval  `json:"open"`
	// Days holds the closed intervals, oldest first. It leaves out the time
	// that was [Up], which is whatever remains, and days that had no other.
	Days []Day `json:"days,omitempty"`
}

// An Interval is the stretch of time that a component is in.
type Interval struct {
	Shown Reading `json:"shown"`
	// Lock is the pause or maintenance in force, which holds with nobody watching; zero for none.
	Lock  Reading   `json:"lock,omitzero"`
	Since time.Time `json:"since"`
}

func (i Interval) until(end time.Time) Span {
	return Span{i.Shown.Condition, i.Since.UnixMilli(), end.UnixMilli()}
}

// enter returns the record with next as its open interval, or r itself if it is in one like it.
func (r *Record) enter(next Interval, zone *time.Location) *Record {
	if next.Shown == r.Open.Shown && next.Lock == r.Open.Lock {
		return r
	}
	// Clocks step back, and replicas disagree about the time.
	if next.Since.Before(r.Open.Since) {
		next.Since = r.Open.Since
	}
	return &Record{FirstSeen: r.FirstSeen, Open: next, Days: r.daysUntil(next.Since, zone)}
}

// daysUntil returns the days with the open interval folded in.
func (r *Record) daysUntil(until time.Time, zone *time.Location) []Day {
	if r.Open.Shown.Condition == Up {
		return r.Days
	}
	days := slices.Clone(r.Days)
	last := DateOf(until, zone)
	for date := max(DateOf(r.Open.Since, zone), last.windowStart()); date <= last; date++ {
		span := r.Open.until(until).within(date.start(zone).UnixMilli(), (date + 1).start(zone).UnixMilli())
		if span.length() == 0 {
			continue
		}
		i, found := search(days, date)
		if !found {
			days = slices.Insert(days, i, Day{Date: date})
		}
		days[i] = days[i].with(span, r.Open.Shown.Cause)
	}
	return days
}

// from returns the record without the days before a date, or r itself if it has none.
func (r *Record) from(oldest Date) *Record {
	if len(r.Days) == 0 || r.Days[0].Date >= oldest {
		return r
	}
	expired, _ := search(r.Days, oldest)
	return &Record{FirstSeen: r.FirstSeen, Open: r.Open, Days: append([]Day(nil), r.Days[expired:]...)}
}
