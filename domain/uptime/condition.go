package uptime

import (
	"strings"
	"time"

	"github.com/statusportal/portal/domain/status"
)

// causeLength bounds a cause, in characters, as each day keeps its own copy.
const causeLength = 120

// A Condition is how a stretch of a component's time counts.
type Condition int

// The conditions, from the least notable. Their numbers are stored.
const (
	NoData Condition = iota
	Up
	Maintenance
	Degraded
	Paused
	PartialOutage
	MajorOutage
)

// Durations is the time spent in each [Condition].
type Durations [MajorOutage + 1]time.Duration

// Worst returns the most notable condition in which any time was spent.
func (d *Durations) Worst() Condition {
	worst := MajorOutage
	for worst > NoData && d[worst] == 0 {
		worst--
	}
	return worst
}

// Total returns the time spent in all conditions together.
func (d *Durations) Total() time.Duration {
	var total time.Duration
	for _, spent := range d {
		total += spent
	}
	return total
}

func (d *Durations) add(other *Durations) {
	for condition, spent := range other {
		d[condition] += spent
	}
}

// complete accounts for the rest of start..end: it is [Up] from firstSeen on, and [NoData] before.
func (d *Durations) complete(start, end, firstSeen time.Time) {
	d[Up] = max(0, overlap(firstSeen, end, start, end)-d.Total())
	d[NoData] += max(0, end.Sub(start)-d.Total())
}

// A Reading is a condition with its public explanation. The zero value is no data.
type Reading struct {
	Condition Condition `json:"condition"`
	Cause     string    `json:"cause,omitempty"`
}

// read returns how a component's time counts, and the lock that an operator has on it, if any.
// It leaves incidents out, as those can still be corrected; see [Stretch].
func read(component status.ComponentView) (shown, lock Reading) {
	if component.State == status.Maintenance {
		lock = Reading{Maintenance, shorten(component.Message)}
		return lock, lock
	}
	if component.State == status.Paused {
		lock = Reading{Paused, shorten(component.Message)}
	}
	// Pausing a component that is down must not improve its figure.
	trouble := component.Trouble()
	if condition := conditionOf(trouble.Impact); condition > lock.Condition {
		return Reading{condition, shorten(trouble.Problem)}, lock
	}
	return lock, lock
}

func conditionOf(impact status.Impact) Condition {
	switch impact {
	case status.MajorOutage:
		return MajorOutage
	case status.PartialOutage:
		return PartialOutage
	case status.DegradedPerformance:
		return Degraded
	default:
		return Up
	}
}

// shorten makes a text one line of at most [causeLength] characters.
func shorten(text string) string {
	line := []rune(strings.Join(strings.Fields(text), " "))
	if len(line) <= causeLength {
		return string(line)
	}
	return strings.TrimSpace(string(line[:causeLength-1])) + "…"
}
