package handlers

import (
	"net/url"
	"strings"
	"time"

	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/views"
)

// formFields translates between a form's controls and a request's fields. It
// keeps the first problem that it finds.
type formFields struct {
	url.Values

	zone *time.Location
	now  time.Time
	err  error
	// ambiguous reports that a time was shown which would read back as another,
	// in the hour that comes twice when the clocks go back.
	ambiguous bool
}

func blankFields(zone *time.Location) *formFields {
	return &formFields{Values: url.Values{views.ZoneField: {zone.String()}, views.StartField: {""}, views.EndField: {""}}, zone: zone}
}

func postedFields(typed url.Values, now time.Time) *formFields {
	form := &formFields{Values: typed, now: now}
	// An unknown zone matters only once a time is picked in it.
	form.zone, _ = time.LoadLocation(typed.Get(views.ZoneField))
	return form
}

// text undoes the CRLF that browsers send for each line break.
func (f *formFields) text(name string) string { return strings.ReplaceAll(f.Get(name), "\r\n", "\n") }

func (f *formFields) reason() string { return f.text("reason") }

func (f *formFields) optional(name string) *string {
	if f.Get(name) == "" {
		return nil
	}
	return new(f.Get(name))
}

// setTime shows a time in the control called exact, and picks it in choice.
func (f *formFields) setTime(choice, exact string, at time.Time) {
	f.Set(choice, views.AtExactTime)
	f.Set(exact, at.In(f.zone).Format(views.LocalTimeLayout))
	f.Set(exact+views.InstantSuffix, at.UTC().Format(time.RFC3339))
	if !f.exactTime(exact).Equal(at.Truncate(time.Minute)) {
		f.ambiguous = true
	}
}

// setEnd rounds up to the minutes that a control holds, so that an edit never shortens a lock.
func (f *formFields) setEnd(exact string, at *time.Time) {
	if at != nil && !at.IsZero() {
		f.setTime(views.EndField, exact, at.Add(time.Minute-time.Nanosecond))
	}
}

// time reads a choice between no time, a duration after from, and the control called exact.
func (f *formFields) time(choice, exact string, from time.Time) (at time.Time, field *string) {
	switch chosen := f.Get(choice); chosen {
	case "":
		return from, nil
	case views.AtExactTime:
		at = f.exactTime(exact)
	default:
		duration, err := time.ParseDuration(chosen)
		if err != nil {
			f.refuse(exact, "must be one of those offered")
		}
		at = from.Add(duration)
	}
	return at, new(at.UTC().Format(time.RFC3339))
}

func (f *formFields) exactTime(name string) time.Time {
	if f.zone == nil {
		f.refuse(name, "is in a time zone that the portal does not know; choose a duration instead")
		return time.Time{}
	}
	at, err := time.ParseInLocation(views.LocalTimeLayout, f.Get(name), f.zone)
	if err != nil {
		f.refuse(name, "needs both a date and a time")
	} else if at.Format(views.LocalTimeLayout) != f.Get(name) {
		f.refuse(name, "does not exist in %s, where the clocks go forward then", f.zone)
	}
	return at
}

func (f *formFields) refuse(field, format string, args ...any) {
	if f.err == nil {
		f.err = fault.Field(field, format, args...)
	}
}
