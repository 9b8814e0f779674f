package uptime

import (
	"math"
	"time"
)

// addHarm lays a component's stretches over its history.
func (c *calendar) addHarm(history *History, observed *[Window]Day, firstSeen time.Time, stretches []*Stretch) {
	var overlays [Window]*overlay
	first := 0
	for harm, cause := range flatten(stretches, c.bounds[0].UnixMilli(), c.bounds[Window].UnixMilli()) {
		for c.bounds[first+1].UnixMilli() <= harm.From {
			first++
		}
		for i := first; i < Window && c.bounds[i].UnixMilli() < harm.Until; i++ {
			if overlays[i] == nil {
				overlays[i] = newOverlay(*history.Days[i], &observed[i], firstSeen)
			}
			overlays[i].add(c.onDay(i, harm), cause)
		}
	}

	for i, day := range overlays {
		if day == nil {
			continue
		}
		// Of a day before the first, only the downtime is known. Counting that alone would say the component was never up.
		if firstSeen.Before(c.bounds[i+1]) {
			for condition, spent := range day.Spent {
				history.Spent[condition] = max(0, history.Spent[condition]+spent-history.Days[i].Spent[condition])
			}
		} else {
			history.CountedFrom = DateOf(firstSeen, c.zone)
		}
		history.Days[i] = &day.Day
	}
}

// An overlay is a day to which the harm of incidents is added, with each moment counted once.
type overlay struct {
	Day

	// spans are the times that are known not to have been up.
	spans []Span
	// unplaced is the time that no span tells of, as on a day with more changes than are kept.
	unplaced Durations
}

func newOverlay(day Day, observed *Day, firstSeen time.Time) *overlay {
	o := &overlay{Day: day, unplaced: observed.Spent}
	o.spans = append([]Span{{NoData, math.MinInt64, firstSeen.UnixMilli()}}, observed.Spans...)
	for _, span := range observed.Spans {
		o.unplaced[span.Condition] -= span.length()
	}
	return o
}

func (o *overlay) add(harm Span, cause string) {
	rest, excused := harm.length(), time.Duration(0)
	for _, span := range o.spans {
		shared := span.within(harm.From, harm.Until).length()
		if span.Condition == Maintenance {
			excused += shared
		} else {
			o.worsen(span.Condition, harm.Condition, shared)
		}
		rest -= shared
	}
	// Trouble whose time is unknown is taken to be the incident's, so that none counts twice.
	for condition := MajorOutage; condition > Maintenance; condition-- {
		shared := max(0, min(rest, o.unplaced[condition]))
		o.worsen(condition, harm.Condition, shared)
		o.unplaced[condition] -= shared
		rest -= shared
	}
	rest -= o.worsen(Up, harm.Condition, rest)
	o.worsen(NoData, harm.Condition, rest)

	if excused < harm.length() {
		o.Causes = withCause(o.Causes, Reading{harm.Condition, cause})
	}
}

// worsen moves time from one condition to another, if that is worse, and returns how much there was to move.
func (o *overlay) worsen(from, to Condition, length time.Duration) time.Duration {
	if to <= from {
		return 0
	}
	length = max(0, min(length, o.Spent[from]))
	o.Spent[from] -= length
	o.Spent[to] += length
	return length
}
