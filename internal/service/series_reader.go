package service

import (
	"slices"
	"strings"
	"time"

	"github.com/statusportal/portal/domain/recurrence"
	"github.com/statusportal/portal/domain/status"
)

func (r *reader) requiredID(raw, of string) string {
	if strings.TrimSpace(raw) == "" || len(raw) > maxWindowIDLength {
		r.refuse("id", "must be the id of %s", of)
	}
	return raw
}

func (r *reader) zone(raw string) recurrence.Zone {
	zone, err := recurrence.LoadZone(strings.TrimSpace(raw))
	if err != nil {
		r.refuse("timeZone", "must be a name such as UTC or Europe/Berlin")
	}
	return zone
}

// weekdays takes whole names or their first three letters, and returns each day once, from Monday.
func (r *reader) weekdays(raw []string) []time.Weekday {
	all := recurrence.Weekdays()
	var chosen []time.Weekday
	for _, name := range raw {
		name = status.NormalizeID(name)
		i := slices.IndexFunc(all, func(weekday time.Weekday) bool {
			whole := strings.ToLower(weekday.String())
			return name == whole || name == whole[:3]
		})
		if i < 0 {
			r.refuse("weekdays", "must each be one of: monday, tuesday, wednesday, thursday, friday, saturday, sunday")
			return nil
		}
		chosen = append(chosen, all[i])
	}
	return slices.DeleteFunc(all, func(weekday time.Weekday) bool { return !slices.Contains(chosen, weekday) })
}

func (r *reader) wallClock(raw string) time.Duration {
	at, err := time.Parse(recurrence.ClockLayout, strings.TrimSpace(raw))
	if err != nil {
		r.refuse("startTime", "must be a time of day such as 03:00 or 22:30")
	}
	return time.Duration(at.Hour())*time.Hour + time.Duration(at.Minute())*time.Minute
}

func (r *reader) duration(raw string) time.Duration {
	duration, err := time.ParseDuration(strings.ReplaceAll(raw, " ", ""))
	if err != nil {
		r.refuse("duration", "must have units, as in 45m, 2h or 1h30m")
	}
	return duration
}

// date returns the zero time for a field that was left out.
func (r *reader) date(field string, raw *string) time.Time {
	if raw == nil {
		return time.Time{}
	}
	date, err := time.Parse(time.DateOnly, strings.TrimSpace(*raw))
	if err != nil || date.Year() < 2000 || date.Year() > 2099 {
		r.refuse(field, "must be a date in the years 2000 to 2099, such as 2030-01-31, or be left out")
	}
	return date
}

// formatDate reverses [reader.date].
func formatDate(date time.Time) *string {
	if date.IsZero() {
		return nil
	}
	return new(date.Format(time.DateOnly))
}
