package uptime

import (
	"time"

	"github.com/statusportal/portal/domain/status"
)

// quietLifetime is how far a component's time up may lag behind the clock.
const quietLifetime = time.Minute

// A Summary is the window that ends today, as the page shows it. It must not be modified.
type Summary struct {
	// Oldest is the date of each history's first day.
	Oldest Date
	// Components has a history for each id in the catalog.
	Components map[string]*History

	// ledger and zone are what it was made from, and since when its oldest history was.
	ledger Ledger
	zone   *time.Location
	since  time.Time
}

// A History is one component's window.
type History struct {
	// Days ends with today so far. None is nil.
	Days [Window]*Day
	// Spent is the whole window. Its [Durations.Uptime] is the component's percentage.
	Spent Durations
	// CountedFrom is the component's first day, if the percentage leaves out an incident before that; else zero.
	CountedFrom Date
}

// Summarize returns the history of each component in the catalog, with open
// intervals counted up to now. A component that has only stayed up since
// earlier, which may be nil, keeps its very [History], for [quietLifetime] at most.
func (l Ledger) Summarize(earlier *Summary, catalog *status.Catalog, now time.Time, zone *time.Location) *Summary {
	now = normalize(now)
	days := newCalendar(now, zone)
	if earlier == nil || earlier.zone != zone || earlier.Oldest != days.oldest || now.Sub(earlier.since).Abs() >= quietLifetime {
		earlier = &Summary{since: now}
	}
	summary := &Summary{
		Oldest: days.oldest, Components: make(map[string]*History, len(catalog.Components)),
		ledger: l, zone: zone, since: earlier.since,
	}
	stretches, restated := l.stretchesByComponent(), l.restatedSince(earlier.ledger, earlier.since)
	for _, component := range catalog.Components {
		record, history := l.Records[component.ID], earlier.Components[component.ID]
		if record == nil {
			record = &Record{FirstSeen: now, Open: Interval{Since: now}}
		}
		stayedUp := record == earlier.ledger.Records[component.ID] && record.Open.Shown.Condition == Up && !restated[component.ID]
		if !stayedUp || history == nil || history.Spent[Up] == 0 {
			history = days.history(record, stretches[component.ID])
		}
		summary.Components[component.ID] = history
	}
	return summary
}

// todayIndex is the index of a window's last day.
const todayIndex = Window - 1

// A calendar is what all histories of one summary have in common.
type calendar struct {
	oldest Date
	zone   *time.Location
	// bounds holds the start of each day, and then now.
	bounds [Window + 1]time.Time
	// up and unknown are the days on which nothing happened, which most are.
	up, unknown [Window]*Day
}

func newCalendar(now time.Time, zone *time.Location) *calendar {
	c := &calendar{oldest: DateOf(now, zone).windowStart(), zone: zone}
	c.bounds[Window] = now
	for i := todayIndex; i >= 0; i-- {
		date := c.oldest + Date(i)
		c.bounds[i] = date.start(zone)
		length := c.bounds[i+1].Sub(c.bounds[i])
		c.up[i], c.unknown[i] = new(wholeDay(date, Up, length)), new(wholeDay(date, NoData, length))
	}
	return c
}

// onDay returns the part of a span that falls on a day of the window.
func (c *calendar) onDay(i int, span Span) Span {
	return span.within(c.bounds[i].UnixMilli(), c.bounds[i+1].UnixMilli())
}

// history returns what a record knows of the window, with the harm that incidents did.
func (c *calendar) history(record *Record, stretches []*Stretch) *History {
	history, observed := &History{}, c.timeNotUp(record)
	for i, day := range observed {
		start, end := c.bounds[i], c.bounds[i+1]
		isQuiet := day.Spent == Durations{}
		switch {
		case isQuiet && !record.FirstSeen.After(start):
			history.Days[i] = c.up[i]
		case isQuiet && !record.FirstSeen.Before(end):
			history.Days[i] = c.unknown[i]
		default:
			history.Spent.add(&day.Spent)
			day.Date, day.Spans = c.oldest+Date(i), nil
			day.Spent.complete(start, end, record.FirstSeen)
			history.Days[i] = new(day)
		}
	}
	// Not the sum of the days: one that was rolled up in another zone may hold more than fits between these midnights.
	history.Spent.complete(c.bounds[0], c.bounds[Window], record.FirstSeen)
	c.addHarm(history, &observed, record.FirstSeen, stretches)
	return history
}

// timeNotUp places a record's roll-ups and its open interval in the window.
func (c *calendar) timeNotUp(record *Record) (days [Window]Day) {
	for _, day := range record.Days {
		switch i := int(day.Date - c.oldest); {
		case i > todayIndex: // The zone has moved west.
			days[todayIndex] = days[todayIndex].plus(day)
		case i >= 0:
			days[i] = day
		}
	}
	if record.Open.Shown.Condition == Up {
		return days
	}
	for i := todayIndex; i >= 0 && record.Open.Since.Before(c.bounds[i+1]); i-- {
		if span := c.onDay(i, record.Open.until(c.bounds[Window])); span.length() > 0 {
			days[i] = days[i].with(span, record.Open.Shown.Cause)
		}
	}
	return days
}
