package handlers_test

import (
	"encoding/json"
	"os/exec"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/internal/service"
	"github.com/statusportal/portal/internal/testenv"
)

// readFeed has Python's icalendar print a feed's events by UID.
const readFeed = `
import json, sys, icalendar
calendar = icalendar.Calendar.from_ical(sys.stdin.buffer.read())
assert calendar.subcomponents and not any(part.errors for part in calendar.walk())
events = {str(e["UID"]): {
    **{key: str(e[key]) for key in ("SUMMARY", "DESCRIPTION", "STATUS", "URL")},
    **{key: e.decoded(key).isoformat() for key in ("DTSTART", "DTEND", "DTSTAMP") if key in e},
    "SEQUENCE": int(e["SEQUENCE"]),
} for e in calendar.walk("VEVENT")}
assert len(events) == len(calendar.walk("VEVENT"))
json.dump(events, sys.stdout)
`

type feedEvent struct {
	Summary, Description, Status, URL string
	DTStart, DTEnd                    time.Time
	Sequence                          int
}

// calendarEvents returns the events of the feed by the ids of their windows.
func (p *portal) calendarEvents() map[string]feedEvent {
	p.tb.Helper()
	const python = "/usr/bin/python3"
	if exec.Command(python, "-c", "import icalendar").Run() != nil {
		testenv.Missing(p.tb, "python3-icalendar")
	}
	got := p.do(request{path: p.site.Path("/maintenance.ics")}).check(p.tb, want{status: 200, headers: headers{
		"Content-Type": "text/calendar; charset=utf-8", "Access-Control-Allow-Origin": "*",
	}})
	for line := range strings.SplitSeq(strings.TrimSuffix(got.body, "\r\n"), "\r\n") {
		if len(line) > 75 || !utf8.ValidString(line) || strings.ContainsAny(line, "\r\n") {
			p.tb.Errorf("the line %q is not well folded", line)
		}
	}
	parser := exec.Command(python, "-c", readFeed)
	parser.Stdin, parser.Stderr = strings.NewReader(got.body), p.tb.Output()
	parsed, err := parser.Output()
	must(p.tb, err)
	var byUID map[string]feedEvent
	must(p.tb, json.Unmarshal(parsed, &byUID))
	events := make(map[string]feedEvent)
	for uid, event := range byUID {
		id, _, _ := strings.Cut(uid, "@")
		events[id] = event
	}
	return events
}

func (p *portal) changeCalendar(requests ...service.Request) {
	p.tb.Helper()
	for _, request := range requests {
		_, err := p.service.Submit(p.tb.Context(), access.Caller{Actor: access.Host()}, request)
		must(p.tb, err)
	}
}

func TestCalendarFeedKeepsTextAsText(t *testing.T) {
	t.Parallel()
	p := newPortal(t, setup{base: "https://example.test/ops/status"})
	if events := p.calendarEvents(); len(events) != 0 {
		t.Errorf("a new portal has %v", events)
	}
	title := `Q&A; one, two \ three: ` + strings.Repeat("支付🙂", 20)
	reason := title + "\nEND:VEVENT\nBEGIN:VEVENT\nSUMMARY:Another"
	p.changeCalendar(service.SetMaintenance{Reason: reason, AffectedScopes: texts("payments")})

	events := p.calendarEvents()
	got := events["mw-2"]
	if len(events) != 1 || got.Summary != title || !strings.HasPrefix(got.Description, reason+"\n\nAffects: Payments\n") || !got.DTEnd.IsZero() {
		t.Errorf("the events are %+v", events)
	}
	if got.URL != "https://example.test/ops/status/incidents/mw-2" {
		t.Errorf("the link is %s", got.URL)
	}
}

func TestCalendarFeedFollowsASeries(t *testing.T) {
	t.Parallel()
	p := newPortal(t, setup{})
	first := time.Now().UTC().AddDate(0, 0, 2).Truncate(24 * time.Hour)
	id := func(day int) string { return "rs-2" + first.AddDate(0, 0, day).Format("-20060102") }
	p.changeCalendar(service.SetSeries{
		Reason: "Backups", TimeZone: "Asia/Kolkata", Frequency: "daily", Interval: new(5), StartTime: "09:00", Duration: "90m",
		FirstDate: new(first.Format(time.DateOnly)),
	})
	before := p.calendarEvents()
	start := first.Add(3*time.Hour + 30*time.Minute)
	if got := before[id(170)]; len(before) > 38 || !got.DTStart.Equal(start.AddDate(0, 0, 170)) || got.DTEnd.Sub(got.DTStart) != 90*time.Minute || got.URL != "http://portal.test/" {
		t.Errorf("of %d events, one far ahead is %+v", len(before), got)
	}

	moved := start.Add(24 * time.Hour)
	p.changeCalendar(
		service.MoveOccurrence{ID: id(0), ScheduledStartAt: new(moved.Format(time.RFC3339))},
		service.MoveOccurrence{ID: id(20), ScheduledStartAt: new(moved.Format(time.RFC3339))},
		service.SkipOccurrence{ID: id(10)},
	)
	after := p.calendarEvents()
	for _, id := range texts(id(0), id(20)) {
		if got := after[id]; !got.DTStart.Equal(moved) || got.Sequence <= before[id].Sequence || !strings.HasSuffix(got.URL, "/incidents/"+id) {
			t.Errorf("%s went from %+v to %+v", id, before[id], got)
		}
	}
	if len(after) != len(before) || after[id(10)].Status != "CANCELLED" || after[id(5)].Status != "CONFIRMED" {
		t.Errorf("of %d events, the skipped one is %+v", len(after), after[id(10)])
	}

	tag := p.do(request{path: "/maintenance.ics"}).header.Get("ETag")
	p.changeCalendar(service.Pause{Scope: "trading", Reason: "Nothing to do with it"})
	p.do(request{path: "/maintenance.ics", headers: headers{"If-None-Match": tag}}).check(t, want{status: 304})

	p.changeCalendar(service.RemoveSeries{ID: "rs-2"})
	left := p.calendarEvents()
	if got := left[id(0)]; len(left) != 2 || got.Status != "CANCELLED" || got.Sequence <= after[id(0)].Sequence || !got.DTStart.Equal(moved) {
		t.Errorf("a removed series leaves %+v", left)
	}
}
