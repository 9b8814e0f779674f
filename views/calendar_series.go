package views

import (
	"strings"

	"github.com/statusportal/portal/domain/recurrence"
	"github.com/statusportal/portal/domain/status"
)

// A SeriesDraft is recurring maintenance that an operator is composing.
type SeriesDraft struct {
	Draft

	// Series is what it would set, and Next the first few occurrences of that. They go with the preview.
	Series status.Series
	Next   []status.Occurrence
}

// seriesFields are those of the form of a series, beside the reason.
type seriesFields struct {
	frequency, interval, monthWeek, monthDay, weekdays, start, duration, zone, first, last, blocking, scopes field
}

func newSeriesFields() seriesFields {
	return seriesFields{
		frequency: field{name: "frequency", label: "How often?", subject: "The frequency"},
		interval:  field{name: "interval", label: "Interval", subject: "The interval", hint: "2 is every second day, week or month."},
		monthWeek: field{name: "monthWeek", label: "In the month", subject: "The week"},
		monthDay:  field{name: "monthDay", label: "Day of the month", subject: "The day", hint: "A shorter month takes its last day."},
		weekdays:  field{name: "weekdays", label: "On which days?", subject: "The days"},
		start:     field{name: "startTime", label: "Starts at", subject: "The start"},
		duration:  field{name: "duration", label: "Lasts", subject: "The duration", hint: "Such as 45m or 1h30m."},
		zone:      field{name: "timeZone", label: "Time zone", subject: "The time zone", hint: "Such as Europe/Berlin. The start follows its clocks through summer time."},
		first:     field{name: "firstDate", label: "First date", subject: "The first date", hint: "Optional."},
		last:      field{name: "lastDate", label: "Last date", subject: "The last date", hint: "Optional."},
		blocking:  field{name: "blocking", label: "Should writes be refused meanwhile?", subject: "Refusing writes"},
		scopes: field{
			name: "affectedScopes", label: "Shown as under maintenance", subject: "Each scope",
			hint: "With none ticked, everything is. This does not narrow what is refused.",
		},
	}
}

func (f seriesFields) all() []field {
	return []field{
		reasonField(),
		{name: "id", label: "The series"},
		f.frequency, f.interval, f.monthWeek, f.monthDay, f.weekdays, f.start, f.duration, f.zone, f.first, f.last, f.blocking, f.scopes,
	}
}

func frequencyOptions() []option {
	return []option{{string(recurrence.Daily), "Daily"}, {string(recurrence.Weekly), "Weekly"}, {string(recurrence.Monthly), "Monthly"}}
}

func monthWeekOptions() []option {
	options := []option{{"", "On a date"}}
	for _, week := range recurrence.Weeks() {
		options = append(options, option{string(week), "On the " + string(week) + "…"})
	}
	return options
}

func weekdayOptions() []option {
	var options []option
	for _, weekday := range recurrence.Weekdays() {
		options = append(options, option{strings.ToLower(weekday.String()), weekday.String()[:3]})
	}
	return options
}

func (d SeriesDraft) slots() []slot {
	slots := make([]slot, len(d.Next))
	for i, occurrence := range d.Next {
		slots[i] = slot{Occurrence: occurrence, zone: d.Series.Rule.Zone.Location, recurs: true}
	}
	return slots
}
