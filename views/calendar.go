package views

import (
	"slices"
	"strconv"
	"time"

	"github.com/statusportal/portal/domain/recurrence"
	"github.com/statusportal/portal/domain/status"
)

// UndoField is sent by the buttons that take back a skip or a move.
const UndoField = "undo"

const (
	// A page of the calendar has calendarWeeks, and the pages reach about two years ahead.
	calendarWeeks    = 6
	lastCalendarPage = 17
	// calendarReasonLength keeps a page small however often a reason recurs.
	calendarReasonLength = 200
)

// A slot is one window or occurrence in the calendar.
type slot struct {
	status.Occurrence

	// zone is that of its series, or the site's for a window that has none.
	zone   *time.Location
	recurs bool
}

// An agendaWeek is a week that has maintenance, by the site's zone.
type agendaWeek struct {
	monday time.Time
	slots  []slot
}

// An agenda is one page of the calendar.
type agenda struct {
	page int
	// first and last are dates.
	first, last time.Time
	weeks       []agendaWeek
}

func newAgenda(site *Site, situation *status.Situation, page int) agenda {
	zone, now := recurrence.Zone{Location: site.Zone}, situation.Public.GeneratedAt
	a := agenda{page: min(max(page, 0), lastCalendarPage)}
	a.first = recurrence.Monday(zone.Date(now)).AddDate(0, 0, 7*calendarWeeks*a.page)
	a.last = a.first.AddDate(0, 0, 7*calendarWeeks-1)

	// Two more days are enough for any zone.
	for _, found := range slots(site, situation, a.last.AddDate(0, 0, 2)) {
		// What is running belongs to this week, whenever it began.
		monday := recurrence.Monday(zone.Date(slices.MaxFunc([]time.Time{found.StartsAt, now}, time.Time.Compare)))
		if monday.Before(a.first) || monday.After(a.last) {
			continue
		}
		if len(a.weeks) == 0 || !a.weeks[len(a.weeks)-1].monday.Equal(monday) {
			a.weeks = append(a.weeks, agendaWeek{monday: monday})
		}
		week := &a.weeks[len(a.weeks)-1]
		week.slots = append(week.slots, found)
	}
	return a
}

// slots returns every window, and the other occurrences up to a time, by their start.
func slots(site *Site, situation *status.Situation, until time.Time) []slot {
	facts := situation.Facts
	var all []slot
	for _, shown := range situation.Public.MaintenanceWindows {
		if _, recurs := facts.SeriesOf(shown.ID); !recurs {
			once := status.Occurrence{Window: situation.WindowBehind(shown), State: status.Announced}
			if shown.Active {
				once.State = status.Running
			}
			all = append(all, slot{Occurrence: once, zone: site.Zone})
		}
	}
	const everyDay = 7 * calendarWeeks * (lastCalendarPage + 2)
	for _, series := range facts.Series {
		for _, occurrence := range facts.Occurrences(series, situation.Public.GeneratedAt, until, everyDay) {
			all = append(all, slot{Occurrence: occurrence, zone: series.Rule.Zone.Location, recurs: true})
		}
	}
	slices.SortStableFunc(all, func(a, b slot) int { return a.StartsAt.Compare(b.StartsAt) })
	return all
}

// CalendarQuery returns what names a page of the calendar, after a route.
func CalendarQuery(page int) string {
	if page <= 0 {
		return ""
	}
	return "?page=" + strconv.Itoa(page)
}

// when words a slot's times with its zone, such as "Tue 23 Mar 2027, 03:00 – 05:00 Europe/Berlin".
func (s slot) when() string {
	const day, clock = "Mon 2 Jan 2006, ", "15:04"
	start, end := s.StartsAt.In(s.zone), s.Term.End().In(s.zone)
	switch {
	case end.IsZero():
		return start.Format(day+clock+" ") + s.zone.String() + ", until ended"
	case start.Format(day) == end.Format(day):
		return start.Format(day+clock+" – ") + end.Format(clock+" ") + s.zone.String()
	default:
		return start.Format(day+clock+" – ") + end.Format(day+clock+" ") + s.zone.String()
	}
}

// tags returns what sets a slot apart, in a word or two each.
func (s slot) tags() []string {
	var tags []string
	for _, tag := range []struct {
		applies bool
		text    string
	}{
		{s.State == status.Running, "In progress"},
		{s.State == status.Announced, "Announced"},
		{s.State == status.Skipped, "Skipped"},
		{s.Moved, "Moved"},
		{!s.recurs, "One-off"},
		{!s.Blocking, "Refuses nothing"},
	} {
		if tag.applies {
			tags = append(tags, tag.text)
		}
	}
	return tags
}

func (s slot) reason() string { return s.Reason.Shorten(calendarReasonLength).Or(s.Message()) }

// moveForm returns what the slot's form opens with, which is what was typed if that was refused.
func (s slot) moveForm(posted Form) (start, end string) {
	if s.failedToMove(posted) {
		return posted.Get("scheduledStartAt"), posted.Get("estimatedEndAt")
	}
	return s.StartsAt.In(s.zone).Format(LocalTimeLayout), ""
}

func (s slot) failedToMove(posted Form) bool {
	return posted.Problem != nil && posted.Get("id") == s.ID && posted.Has("scheduledStartAt")
}
