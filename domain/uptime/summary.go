package uptime

import (
	"time"

	"github.com/statusportal/portal/domain/status"
)

// A Summary is the window that ends today, as the page shows it. It must not be modified.
type Summary struct {
	// Oldest is the date of each history's first day.
	Oldest Date
	// Components has a history for each id in the catalog.
	Components map[string]*History
}

// A History is one component's window.
type History struct {
	// Days ends with today so far. None is nil.
	Days [Window]*Day
	// Spent is the sum of the days. Its [Durations.Uptime] is the component's percentage.
	Spent Durations
}

// Summarize returns the history of each component in the catalog, with open intervals counted up to now.
func (l Ledger) Summarize(catalog *status.Catalog, now time.Time, zone *time.Location) *Summary {
	days := newCalendar(normalize(now), zone)
	summary := &Summary{Oldest: days.oldest, Components: make(map[string]*History, len(catalog.Components))}
	for _, component := range catalog.Components {
		history := &History{Days: days.unknown}
		if record := l.Records[component.ID]; record != nil {
			days.fill(history, record)
		}
		for _, day := range &history.Days {
			for condition, spent := range &day.Spent {
				history.Spent[condition] += spent
			}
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
	// bounds holds the start of each day, and then now.
	bounds [Window + 1]time.Time
	// up and unknown are the days on which nothing happened, which most are.
	up, unknown [Window]*Day
}

func newCalendar(now time.Time, zone *time.Location) *calendar {
	c := &calendar{oldest: DateOf(now, zone).windowStart()}
	c.bounds[Window] = now
	for i := todayIndex; i >= 0; i-- {
		date := c.oldest + Date(i)
		c.bounds[i] = date.start(zone)
		length := c.bounds[i+1].Sub(c.bounds[i])
		c.up[i], c.unknown[i] = new(wholeDay(date, Up, length)), new(wholeDay(date, NoData, length))
	}
	return c
}

// fill writes what a record knows into a history that has no data.
func (c *calendar) fill(history *History, record *Record) {
	first := min(max(0, int(record.FirstDay-c.oldest)), todayIndex)
	copy(history.Days[first:], c.up[first:])

	for i := range record.Days {
		switch day := &record.Days[i]; {
		case day.Date >= c.oldest+todayIndex:
			history.Days[todayIndex] = addToToday(*history.Days[todayIndex], day)
		case day.Date >= c.oldest:
			history.Days[day.Date-c.oldest] = day
		}
	}

	if record.Open.Shown.Condition == Up {
		return
	}
	for i := todayIndex; i >= first && record.Open.Since.Before(c.bounds[i+1]); i-- {
		if spent := overlap(record.Open.Since, c.bounds[Window], c.bounds[i], c.bounds[i+1]); spent > 0 {
			history.Days[i] = new(history.Days[i].with(record.Open.Shown, spent))
		}
	}
}

// addToToday takes all but the time up from a roll-up, since that includes
// the hours still to come. Its date is tomorrow's if the zone has moved west.
func addToToday(soFar Day, rollUp *Day) *Day {
	for condition, spent := range rollUp.Spent {
		if Condition(condition) != Up {
			soFar = soFar.with(Reading{Condition: Condition(condition)}, spent)
		}
	}
	for _, cause := range rollUp.Causes {
		soFar.Causes = withCause(soFar.Causes, cause)
	}
	return &soFar
}
