package views

import (
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/statusportal/portal/domain/uptime"
)

// A dailyChart is one component's daily bars.
type dailyChart struct {
	id, label string
	oldest    uptime.Date
	history   *uptime.History
	// worst holds the condition that each bar shows.
	worst       []uptime.Condition
	notableDays int
}

func chartOf(shown row) dailyChart {
	c := dailyChart{id: shown.ID, label: shown.Label, oldest: shown.oldest, history: shown.history, worst: make([]uptime.Condition, uptime.Window)}
	for place, day := range &c.history.Days {
		c.worst[place] = day.Spent.Worst()
		if isNotable(day) {
			c.notableDays++
		}
	}
	return c
}

// figureCaption follows the percentage, and must fit between the axis labels on a phone.
func (c dailyChart) figureCaption() string {
	if since := c.history.CountedFrom; since != 0 {
		return "since " + since.Format("2 Jan")
	}
	return "uptime"
}

// paths returns one SVG path for all the bars of each condition, which keeps
// a page with hundreds of components from having tens of thousands of elements.
// Each bar is placed from the one before, so that a run of them compresses to next to nothing.
func (c dailyChart) paths() (paths [len(barLooks)][]byte) {
	var lastPlace [len(barLooks)]int
	for place, condition := range c.worst {
		paths[condition] = barLooks[condition].appendBar(paths[condition], place-lastPlace[condition])
		lastPlace[condition] = place
	}
	return paths
}

// measuredDays has a 1 for each day with data and a 0 for each without.
func (c dailyChart) measuredDays() string {
	var flags [uptime.Window]byte
	for place, condition := range c.worst {
		flags[place] = '1'
		if condition == uptime.NoData {
			flags[place] = '0'
		}
	}
	return string(flags[:])
}

// description says what a glance at the bars does.
func (c dailyChart) description() string {
	var days [len(barLooks)]int
	for _, condition := range c.worst {
		days[condition]++
	}
	var counts []string
	for _, condition := range keyOrder {
		if days[condition] > 0 {
			counts = append(counts, barLooks[condition].label+": "+countDays(days[condition])+".")
		}
	}
	return c.label + ", last 90 days. " + strings.Join(counts, " ")
}

// listName tells one component's list of days from the next for those who hear the page.
func (c dailyChart) listName() string {
	return "for " + c.label + ", details of " + countDays(c.notableDays)
}

// daysWithDetails yields, newest first and with their places, the days that a bar cannot tell in full.
func (c dailyChart) daysWithDetails() iter.Seq2[int, *uptime.Day] {
	return func(yield func(int, *uptime.Day) bool) {
		for place, day := range slices.Backward(c.history.Days[:]) {
			hasGap := day.Spent[uptime.Up] > 0 && day.Spent[uptime.NoData] > 0
			if (hasGap || isNotable(day)) && !yield(place, day) {
				return
			}
		}
	}
}

// isNotable reports whether a day saw trouble or maintenance.
func isNotable(day *uptime.Day) bool { return day.Spent.Worst() > uptime.Up }

// timeNotUp yields the worst condition first. It leaves out the time up,
// which would make the page change with every minute of a quiet day.
func timeNotUp(day *uptime.Day) iter.Seq2[uptime.Condition, time.Duration] {
	return func(yield func(uptime.Condition, time.Duration) bool) {
		for condition := uptime.MajorOutage; condition >= uptime.NoData; condition-- {
			if spent := day.Spent[condition]; condition != uptime.Up && spent > 0 && !yield(condition, spent) {
				return
			}
		}
	}
}

func countDays(count int) string {
	if count == 1 {
		return "1 day"
	}
	return strconv.Itoa(count) + " days"
}

// formatSpent never says that something which happened took no time.
func formatSpent(spent time.Duration) string {
	hours, minutes := int(spent/time.Hour), int(spent%time.Hour/time.Minute)
	switch {
	case spent < time.Minute:
		return fmt.Sprintf("%d s", max(1, spent/time.Second))
	case hours == 0:
		return fmt.Sprintf("%d min", minutes)
	case minutes == 0:
		return fmt.Sprintf("%d h", hours)
	default:
		return fmt.Sprintf("%d h %d min", hours, minutes)
	}
}
