package handlers_test

import (
	"crypto/rand"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/fault"
)

func problem(status int, code fault.Code, has ...string) want {
	return want{
		status:  status,
		has:     append(has, `"status":`+strconv.Itoa(status), `"errorCode":"`+string(code)+`"`),
		headers: headers{"Content-Type": "application/problem+json", "Cache-Control": "no-store"},
	}
}

func invalid(field string, has ...string) want {
	return problem(422, fault.Invalid, append(has, `"detail":"`+field+` `, `"field":"`+field+`"`)...)
}

func TestARefusedWriteNamesItsFaultAndChangesNothing(t *testing.T) {
	eachPrefix(t, func(t *testing.T, prefix string) {
		p := newPortal(t, setup{})
		admin := p.token(access.Admin)
		p.staysUnchanged()
		to := func(path string) func(string) request {
			return func(body string) request { return request{path: prefix + path, body: body, token: admin} }
		}
		pause, maintain, degrade := to("/pause-control/activate"), to("/status/maintenance"), to("/status/degradation")
		until := func(value string) request { return pause(`{"scope":"all","reason":"Stop","expiresAt":` + value + `}`) }
		malformed := func(has string) want { return problem(400, fault.Malformed, has) }
		p.run(t, []row{
			{"no scope", pause(`{"reason":"Stop"}`), invalid("scope", "trading")},
			{"unknown scope", pause(`{"scope":"trade","reason":"Stop"}`), invalid("scope", "trading")},
			{"blank reason", pause(`{"scope":"all","reason":" \n"}`), invalid("reason")},
			{"long reason", pause(`{"scope":"all","reason":"` + strings.Repeat("é", 10_001) + `"}`), invalid("reason", "10,000")},
			{"mistyped field", pause(`{"scope":"all","reason":"Stop","expires_at":"2090-01-01T00:00:00Z"}`), invalid("expires_at", "scope, reason, expiresAt")},
			{"repeated field", pause(`{"scope":"trading","reason":"Stop","scope":"all"}`), invalid("scope", "once")},
			{"repeated in another case", until(`"2090-01-01T00:00:00Z","EXPIRESAT":null`), invalid("EXPIRESAT", "once")},
			{"no offset", until(`"2090-01-01T00:00:00"`), invalid("expiresAt", "ambiguous")},
			{"a date", until(`"2090-01-01"`), invalid("expiresAt", "RFC 3339")},
			{"an empty time", until(`""`), invalid("expiresAt")},
			{"the zero time", until(`"0001-01-01T00:00:00Z"`), invalid("expiresAt")},
			{"a past end", until(`"2001-01-01T00:00:00Z"`), invalid("expiresAt")},
			{"a number for a time", until(`3786912000`), invalid("expiresAt", "must be a string")},
			{"text for a flag", maintain(`{"reason":"Work","blocking":"false"}`), invalid("blocking", "true or false")},
			{"text for a list", maintain(`{"reason":"Work","affectedScopes":"oracle"}`), invalid("affectedScopes", "a list of strings")},
			{"a number in a list", maintain(`{"reason":"Work","affectedScopes":[1]}`), invalid("affectedScopes", "a list of strings")},
			{"null in a list", maintain(`{"reason":"Work","affectedScopes":[null]}`), invalid("affectedScopes")},
			{"unknown window", maintain(`{"reason":"Work","id":"mw-0"}`), invalid("id")},
			{"end before start", maintain(`{"reason":"Work","scheduledStartAt":"2090-01-02T00:00:00Z","estimatedEndAt":"2090-01-01T00:00:00Z"}`), invalid("estimatedEndAt")},
			{"unknown component", degrade(`{"componentId":"cash","reason":"Slow"}`), invalid("componentId", "cache")},
			{"unknown impact", degrade(`{"componentId":"cache","reason":"Slow","impact":"bad"}`), invalid("impact", "major_outage")},
			{"resume nothing", to("/pause-control/resume")(`{}`), invalid("scope")},
			{"clear an empty id", to("/status/maintenance/clear")(`{"id":""}`), invalid("id")},
			{"clear no component", to("/status/degradation/clear")(`{}`), invalid("componentId")},
			{"null", to("/status/maintenance/clear")(`null`), malformed("JSON object")},
			{"a form", pause(`scope=all&reason=Stop`), malformed("scope, reason, expiresAt")},
			{"cut short", pause(`{"scope":"all"`), malformed("ends too soon")},
			{"a trailing comma", pause(`{"scope":"all",}`), malformed("at byte 16")},
			{"two objects", pause(`{"scope":"all","reason":"Stop"}{}`), malformed("nothing after it")},
			{"Latin-1", pause("{\"scope\":\"all\",\"reason\":\"Arr\xeat\"}"), malformed("UTF-8")},
			{"past 1 MiB", pause(padded(`{"scope":"all","reason":"Stop"}`, 1<<20+1)), problem(413, fault.TooLarge, "1 MiB")},
		})
	})
}

func padded(body string, size int) string { return body + strings.Repeat(" ", size-len(body)) }

func TestBodiesAreReadAsTheyWereMeant(t *testing.T) {
	p := newPortal(t, setup{})
	admin := p.token(access.Admin)
	pause := func(body string) request { return request{path: "/pause-control/activate", body: body, token: admin} }
	until := func(value string) request { return pause(`{"scope":"defi","reason":"Stop","expiresAt":` + value + `}`) }
	ends := func(value string) want {
		return want{status: 200, has: texts(`"publicReason":"Stop","expiresAt":` + value)}
	}
	p.run(t, []row{
		{"an offset", until(`"2090-01-01T14:30:00+05:30"`), ends(`"2090-01-01T09:00:00Z"`)},
		{"a fraction", until(`"2090-01-02T09:00:00.250Z"`), ends(`"2090-01-02T09:00:00.25Z"`)},
		{"lower case and a space", until(`"2090-01-03 09:00:00z"`), ends(`"2090-01-03T09:00:00Z"`)},
		{"null for no end", until(`null`), ends(`null`)},
		{"saved on Windows", pause("\ufeff{\r\n\"scope\": \"oracle\",\r\n\"reason\": \"Почта\"\r\n}\r\n"), want{status: 200, has: texts("Почта")}},
		{"exactly 1 MiB", pause(padded(`{"scope":"defi","reason":"Roomy"}`, 1<<20)), want{status: 200, has: texts("Roomy")}},
		{"the longest reason", pause(`{"scope":"defi","reason":"` + strings.Repeat("é ", 5_000) + `"}`), want{status: 200}},
	})
}

func TestAnErrorRepeatsNoSecret(t *testing.T) {
	p := newPortal(t, setup{})
	admin, secret := p.token(access.Admin), rand.Text()
	pasted := `"postgres://app:` + secret + `@db.internal/app"`
	for _, body := range texts(`{`+pasted+`:1}`, `{"reason":"Stop","scope":`+pasted+`}`, `{"scope":"all","reason":"Stop","expiresAt":`+pasted+`}`) {
		p.do(request{path: "/pause-control/activate", body: body, token: admin}).check(t, want{status: 422, lacks: texts(secret)})
	}
}

func TestErrorsComeInTheReadersFormat(t *testing.T) {
	p := newPortal(t, setup{})
	browser := headers{"Accept": "text/html,*/*;q=0.8"}
	asPage := want{status: 404, has: texts("nothing at this address"), headers: headers{"Content-Type": "text/html; charset=UTF-8"}}
	p.run(t, []row{
		{"a program", request{path: "/nowhere"}, problem(404, fault.NotFound)},
		{"a browser", request{path: "/nowhere", headers: browser}, asPage},
		{"the console", request{path: "/console/nowhere"}, asPage},
		{"a browser in the API", request{path: "/api/v1/nowhere", headers: browser}, problem(404, fault.NotFound)},
		{"reading a write", request{path: "/status/maintenance"}, problem(405, fault.NotAllowed, "POST")},
		{"writing a read", request{method: http.MethodDelete, path: "/api/v1/status"}, problem(405, fault.NotAllowed, "GET")},
		{"a trailing slash is none", request{path: "/api/v1/status/"}, want{status: 200}},
	})
}
