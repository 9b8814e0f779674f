package handlers_test

import (
	"errors"
	"fmt"
	"net/url"
	"testing"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/escalation"
	"github.com/statusportal/portal/internal/store"
)

func TestEscalationPage(t *testing.T) {
	with := withPayments(escalation.ModeMonitor)
	with.base = "http://portal.test/status"
	p := newPortal(t, with)
	token, admin, maintainer := p.token(access.Service), p.signedIn(access.Admin), p.signedIn(access.Maintainer)
	const path = "/status/console/escalation"
	page := func(query string) request { return request{path: path + query, jar: admin} }
	release := request{path: path + "/release", form: url.Values{"source": {"payments"}, "principal": {"feed"}}, jar: admin}

	p.do(page("")).check(t, want{status: 200, has: texts("No application has reported", "http://portal.test/status/signature-events")})
	p.do(forgeries(token, "payments", "feed", 13))
	for i := range 22 {
		p.do(forgeries(token, "payments", fmt.Sprintf("c0de%02d", i), 5))
	}
	_, err := p.fleet.Sync(t.Context())
	must(t, err)

	p.run(t, []row{
		{"an admin", page(""), want{status: 200, lacks: texts("No application has reported"), has: texts(
			"1 blocked, 22 soft", "Would be blocked", "too many invalid signatures", "would have refused <strong>3</strong>",
			"And 3 more", "normal → soft", "The last hour had 123 invalid", `action="`+path+`/release"`)}},
		{"a maintainer", request{path: path, jar: maintainer}, want{status: 200, has: texts("feed"), lacks: texts("/release")}},
		{"a search", page("?principal=+C0DE0…"), want{status: 200, has: texts("c0de00", "live&amp;principal=c0de0"), lacks: texts("feed", "c0de1")}},
		{"no match", page("?principal=99"), want{status: 200, has: texts("None of them matches")}},
		{"no hash", page("?principal=alice"), want{status: 422, has: texts("hexadecimal digits"), lacks: texts("alice")}},
		{"a poll", page("?live"), want{status: 200, has: texts("feed")}},
		{"a poll after signing out", request{path: path + "?live"}, want{status: 401}},
		{"the public", request{path: "/status/"}, want{status: 200, lacks: texts("c0de")}},
		{"a release", release, want{status: 303, headers: headers{"Location": path}}},
		{"its effect", page(""), want{status: 200, has: texts("is released", "0 blocked, 22 soft", "blocked → normal")}},
	})

	_ = p.store.Check(t.Context(), func(*store.Tx) error { return errors.New("no answer") })
	p.run(t, []row{
		{"events without the database", forgeries(token, "payments", "beef", 10), want{status: 202}},
		{"the page without it", page(""), want{status: 200, has: texts("beef", "nobody can be released")}},
		{"a release without it", release, want{status: 503, has: texts("cannot reach its database")}},
	})
}
