// Package ical renders maintenance as an iCalendar feed (RFC 5545).
package ical

import (
	"strconv"
	"time"

	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/views"
)

// ContentType is that of the feed.
const ContentType = "text/calendar; charset=utf-8"

// Render returns the feed of a situation. It does not depend on the clock.
func Render(site *views.Site, situation *status.Situation) ([]byte, error) {
	var w writer
	w.line("BEGIN", "VCALENDAR")
	w.line("VERSION", "2.0")
	w.line("PRODID", "-//Status Portal//Maintenance//EN")
	w.text("NAME", site.Title+" maintenance")
	w.text("X-WR-CALNAME", site.Title+" maintenance")
	w.line("REFRESH-INTERVAL;VALUE=DURATION", "PT1H")
	w.line("X-PUBLISHED-TTL", "PT1H")
	events := collect(situation)
	for _, event := range events {
		w.event(site, event)
	}
	if len(events) == 0 {
		w.placeholder()
	}
	w.line("END", "VCALENDAR")
	return w.Bytes(), nil
}

func (w *writer) event(site *views.Site, e event) {
	link := site.URL("/")
	if e.hasPage {
		link = site.URL("/incidents/" + e.id)
	}
	w.line("BEGIN", "VEVENT")
	w.text("UID", e.id+"@"+site.Base.Host+site.Base.Path)
	w.time("DTSTAMP", e.modified)
	w.time("LAST-MODIFIED", e.modified)
	w.line("SEQUENCE", strconv.FormatInt(e.sequence(), 10))
	w.time("DTSTART", e.start)
	// An end must be after the start, and the format has no fractions of a second.
	if e.end.Truncate(time.Second).After(e.start) {
		w.time("DTEND", e.end)
	}
	if e.cancelled {
		// Some calendars show a cancelled event like any other.
		w.text("SUMMARY", "Cancelled: "+e.title)
		w.line("STATUS", "CANCELLED")
	} else {
		w.text("SUMMARY", e.title)
		w.line("STATUS", "CONFIRMED")
	}
	w.text("DESCRIPTION", e.description+"\n\n"+link)
	w.line("URL", link)
	// Someone else's maintenance does not make a subscriber busy.
	w.line("TRANSP", "TRANSPARENT")
	w.line("END", "VEVENT")
}

// placeholder is for a calendar without events, which must still have one component.
func (w *writer) placeholder() {
	w.line("BEGIN", "VTIMEZONE")
	w.line("TZID", "UTC")
	w.line("BEGIN", "STANDARD")
	w.line("DTSTART", "19700101T000000")
	w.line("TZOFFSETFROM", "+0000")
	w.line("TZOFFSETTO", "+0000")
	w.line("END", "STANDARD")
	w.line("END", "VTIMEZONE")
}
