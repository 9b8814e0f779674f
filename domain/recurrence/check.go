package recurrence

import (
	"slices"
	"time"

	"github.com/statusportal/portal/domain/fault"
)

// The limits of a rule.
const (
	MaxInterval = 99
	MaxDuration = 7 * day
)

// comparedSpans is how many are enough to meet the two closest of any rule.
const comparedSpans = 64

// Check returns an error that names the field at fault. It allows a zero First.
func (r Rule) Check() error {
	if err := r.checkDays(); err != nil {
		return err
	}
	switch {
	case r.Interval < 1 || r.Interval > MaxInterval:
		return fault.Field("interval", "must be from 1 to %d", MaxInterval)
	case r.Duration < time.Minute || r.Duration > MaxDuration || r.Duration%time.Minute != 0:
		return fault.Field("duration", "must be whole minutes, from 1m to 168h")
	case r.isOver(r.First):
		return fault.Field("lastDate", "must not be before the first date")
	case r.overlaps():
		return fault.Field("duration", "must be shorter than the time from one occurrence to the next")
	}
	return nil
}

func (r Rule) checkDays() error {
	needsWeekdays := r.Frequency == Weekly || r.MonthWeek != ""
	switch {
	case r.Frequency != Daily && r.Frequency != Weekly && r.Frequency != Monthly:
		return fault.Field("frequency", "must be one of: daily, weekly, monthly")
	case r.Frequency != Monthly && r.MonthDay != 0:
		return fault.Field("monthDay", "goes only with the frequency monthly")
	case r.Frequency != Monthly && r.MonthWeek != "":
		return fault.Field("monthWeek", "goes only with the frequency monthly")
	case r.MonthWeek != "" && !slices.Contains(Weeks(), r.MonthWeek):
		return fault.Field("monthWeek", "must be one of: first, second, third, fourth, last")
	case r.MonthWeek != "" && r.MonthDay != 0:
		return fault.Field("monthDay", "cannot go with monthWeek")
	case r.Frequency == Monthly && r.MonthWeek == "" && (r.MonthDay < 1 || r.MonthDay > 31):
		return fault.Field("monthDay", "must be from 1 to 31, unless a week of the month is given")
	case needsWeekdays && len(r.Weekdays) == 0:
		return fault.Field("weekdays", "must name at least one day")
	case !needsWeekdays && len(r.Weekdays) > 0:
		return fault.Field("weekdays", "go only with the frequency weekly, or with monthWeek")
	}
	return nil
}

// overlaps reports that one span reaches the next, which would make a lock without an end.
func (r Rule) overlaps() bool {
	r.Zone, r.First, r.Last = Zone{time.UTC}, time.Unix(0, 0).UTC(), time.Time{}
	var end time.Time
	compared := 0
	for span := range r.After(r.First) {
		if !span.Start.After(end) {
			return true
		}
		if end, compared = span.End, compared+1; compared == comparedSpans || span.Date.Year() > 2000 {
			break
		}
	}
	return false
}
