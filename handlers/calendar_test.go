package handlers_test

import (
	"encoding/json"
	"maps"
	"net/url"
	"regexp"
	"testing"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/status"
)

// berlinSeries is rs-2 as a portal's first change. Its first two dates lie either side of a change of the clocks.
func berlinSeries(t *testing.T, changed map[string]any) string {
	t.Helper()
	fields := map[string]any{
		"reason": "Backups", "timeZone": "Europe/Berlin", "frequency": "weekly", "weekdays": texts("tuesday"),
		"startTime": "03:00", "duration": "2h", "firstDate": "2083-03-23",
	}
	maps.Copy(fields, changed)
	body, err := json.Marshal(fields)
	must(t, err)
	return string(body)
}

func TestSeriesAPI(t *testing.T) {
	p := newPortal(t, setup{})
	token := p.token(access.Admin)
	call := func(path, body string) request {
		return request{path: "/api/v1/status/maintenance/" + path, token: token, body: body}
	}
	create := call("series", berlinSeries(t, map[string]any{"reason": "Backups, password=hunter2"}))
	create.headers = headers{"Idempotency-Key": "once"}

	p.run(t, []row{
		{"making one", create, want{status: 200, has: texts(`"id":"rs-2-20830323"`, "2083-03-23T02:00:00Z"), lacks: texts("hunter2")}},
		{"a retry", create, want{status: 200, headers: headers{"Idempotent-Replayed": "true"}}},
		{"skipping", call("occurrence/skip", `{"id": "rs-2-20830323"}`), want{status: 200, has: texts("2083-03-30T01:00:00Z")}},
		{"moving", call("occurrence/move", `{"id": "rs-2-20830406", "scheduledStartAt": "2083-04-07T12:00:00+02:00"}`), want{status: 200}},
		{"the list", call("series", ""), want{status: 200, has: texts(
			`"description":"Every week on Tuesday at 03:00 Europe/Berlin, for 2 hours"`,
			`{"id":"rs-2-20830323","state":"skipped"`, `{"id":"rs-2-20830330","state":"announced","moved":false`, `{"id":"rs-2-20830413","state":"planned"`,
			`"moved":true,"scheduledStartAt":"2083-04-07T10:00:00Z","estimatedEndAt":"2083-04-07T12:00:00Z"`,
		)}},
		{"a move without a time", call("occurrence/move", `{"id": "rs-2-20830406"}`), want{status: 422, has: texts("scheduledStartAt")}},
		{"undoing the move", call("occurrence/move", `{"id": "rs-2-20830406", "undo": true}`), want{status: 200, has: texts("2083-04-06T01:00:00Z")}},
		{"a date without an occurrence", call("occurrence/skip", `{"id": "rs-2-20830324"}`), want{status: 422}},
		{"editing", call("series", berlinSeries(t, map[string]any{"id": "rs-2", "startTime": "04:30"})), want{status: 200, has: texts("2083-03-30T02:30:00Z")}},
		{"removing", call("series/remove", `{"id": "rs-2"}`), want{status: 200, has: texts(`"maintenanceWindows":[]`)}},
		{"the list after", call("series", ""), want{status: 200, has: texts(`{"series":[]}`)}},
		{"the audit trail", request{path: "/console/audit", jar: p.signedIn(access.Admin)}, want{status: 200, has: texts(
			"Set the recurring maintenance rs-2", "Skipped the maintenance rs-2-20830323", "rs-2-20830406 (undone)", "Removed the recurring maintenance rs-2",
		)}},
	})
}

func TestBadSeriesNamesItsFieldAndChangesNothing(t *testing.T) {
	p := newPortal(t, setup{})
	p.staysUnchanged()
	token := p.token(access.Admin)
	for field, values := range map[string][]any{
		"reason": {" "}, "id": {"", "rs-9"}, "timeZone": {"", "Berlin", "Local"}, "frequency": {"", "hourly"},
		"interval": {0, 100, "2", 1.5}, "weekdays": {nil, texts("tu"), "tuesday"}, "monthDay": {3}, "monthWeek": {"last"},
		"startTime": {"", "24:00", "3pm"}, "duration": {"", "30", "0s", "168h", 60}, "firstDate": {"", "2083-02-30", "9999-01-01"},
		"lastDate": {"2083-03-22"}, "affectedScopes": {texts("nothing")}, "until": {"2083-04-01"},
	} {
		for _, value := range values {
			sent := request{path: "/status/maintenance/series", token: token, body: berlinSeries(t, map[string]any{field: value})}
			p.do(sent).check(t, want{status: 422, has: texts(`"detail":"` + field + " ")})
		}
	}
}

func TestSeriesFormPublishesOnlyWhatWasPreviewed(t *testing.T) {
	p := newPortal(t, setup{base: "https://example.test/ops"})
	jar := p.signedIn(access.Admin)
	// The day of the month is a hidden control's, which the browser sends all the same.
	form := url.Values{
		"reason": {"Backups & token=abcdef123456"}, "frequency": {"monthly"}, "monthWeek": {"last"}, "monthDay": {"1"}, "weekdays": {"sunday"},
		"interval": {"1"}, "startTime": {"02:30"}, "duration": {"1h"}, "timeZone": {"Europe/Berlin"}, "firstDate": {"2083-02-01"},
	}
	sent := request{path: "/ops/console/calendar/series", jar: jar, form: form}
	preview := p.do(sent).check(t, want{status: 200, has: texts(
		"Every month on the last Sunday at 02:30 Europe/Berlin", "Sun 28 Feb 2083, 02:30 – 03:30 Europe/Berlin", "Sun 28 Mar 2083, 03:30 – 04:30", "<mark>",
	)})
	form.Set("publish", "another")
	p.do(sent).check(t, want{status: 409})
	form.Set("publish", regexp.MustCompile(`name="publish" value="(\w+)"`).FindStringSubmatch(preview.body)[1])
	p.do(sent).check(t, want{status: 422, has: texts("Tick the box")})
	form.Set("confirm", "yes")
	p.do(sent).check(t, want{status: 303, headers: headers{"Location": "/ops/console/calendar", status.StateHeader: "operational"}})

	move := func(start string) request {
		return request{path: "/ops/console/calendar/move?page=2", jar: jar, form: url.Values{
			"id": {"rs-2-20830228"}, "zone": {"Europe/Berlin"}, "scheduledStartAt": {start},
		}}
	}
	p.run(t, []row{
		{"the form of the series", request{path: "/ops/console/calendar/series?id=rs-2", jar: jar}, want{
			status: 200, has: texts(`value="last" selected`, `value="sunday" checked`, `value="02:30"`), lacks: texts("abcdef123456"),
		}},
		{"the form of no series", request{path: "/ops/console/calendar/series?id=rs-9", jar: jar}, want{status: 404}},
		{"a move into the skipped hour", move("2083-03-28T02:30"), want{status: 422, has: texts("The start does not exist in Europe/Berlin")}},
		{"a move", move("2083-03-01T10:00"), want{status: 303, headers: headers{"Location": "/ops/console/calendar?page=2"}}},
		{"the status", request{path: "/ops/status"}, want{status: 200, has: texts("2083-03-01T09:00:00Z")}},
		{"a maintainer's calendar", request{path: "/ops/console/calendar?page=99999999999", jar: p.signedIn(access.Maintainer)}, want{
			status: 200, has: texts("on the last Sunday", "/ops/maintenance.ics"), lacks: texts("Remove", "Add recurring"),
		}},
	})
}
