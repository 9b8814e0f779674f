package recurrence

import (
	"fmt"
	"strings"
	"time"
)

// String words the rule, such as "Every week on Tuesday at 03:00 Europe/Berlin, for 2 hours".
func (r Rule) String() string {
	unit := map[Frequency]string{Daily: "day", Weekly: "week", Monthly: "month"}[r.Frequency]
	text := "Every " + strings.TrimPrefix(count(r.Interval, unit), "1 ")
	switch {
	case r.MonthDay == 31:
		text += " on the last day"
	case r.MonthDay > 0:
		text += fmt.Sprintf(" on day %d", r.MonthDay)
	case r.MonthWeek != "":
		text += fmt.Sprintf(" on the %s %s", r.MonthWeek, listWeekdays(r.Weekdays))
	case len(r.Weekdays) > 0:
		text += " on " + listWeekdays(r.Weekdays)
	}
	text += fmt.Sprintf(" at %s %s, for %s", r.StartTime(), r.Zone, spell(r.Duration))
	if !r.Last.IsZero() {
		text += ", until " + r.Last.Format("2 Jan 2006")
	}
	return text
}

// ClockLayout is that of [Rule.StartTime].
const ClockLayout = "15:04"

// StartTime returns what the wall clock reads at each start, such as 03:00.
func (r Rule) StartTime() string { return time.Time{}.Add(r.Clock).Format(ClockLayout) }

// ShortDuration returns the duration as it is typed, such as 2h or 1h30m.
func (r Rule) ShortDuration() string {
	text := strings.TrimSuffix(r.Duration.String(), "0s")
	return strings.Replace(text, "h0m", "h", 1)
}

func listWeekdays(weekdays []time.Weekday) string {
	text := weekdays[0].String()
	for i, weekday := range weekdays[1:] {
		if i == len(weekdays)-2 {
			return text + " and " + weekday.String()
		}
		text += ", " + weekday.String()
	}
	return text
}

func spell(duration time.Duration) string {
	var parts []string
	if hours := int(duration / time.Hour); hours > 0 {
		parts = append(parts, count(hours, "hour"))
	}
	if minutes := int(duration % time.Hour / time.Minute); minutes > 0 {
		parts = append(parts, count(minutes, "minute"))
	}
	return strings.Join(parts, " ")
}

func count(n int, unit string) string {
	if n != 1 {
		unit += "s"
	}
	return fmt.Sprint(n, " ", unit)
}
