package handlers_test

import (
	"testing"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/internal/store/storetest"
)

func TestIncidentsThroughTheAPI(t *testing.T) {
	p := newPortal(t, setup{})
	maintainer, admin := p.token(access.Maintainer), p.token(access.Admin)
	by := func(token, path, body string) request { return request{path: path, body: body, token: token} }
	ok := func(has ...string) want { return want{status: 200, has: has} }

	open := by(maintainer, "/incidents", `{"title":"Q&A is slow","message":"**Looking**, password=hunter2","components":["API"]}`)
	open.headers = headers{"Idempotency-Key": "one"}
	first := p.do(open).check(t, want{status: 201, has: texts(`"title":"Q&A is slow"`, `"impact":"minor"`, "**Looking**"), lacks: texts("hunter2")})
	var opened struct{ ID, UpdateID string }
	first.decode(t, &opened)
	path := "/api/v1/incidents/" + opened.ID
	const pausing = `{"message":"Stopping trades.","pause":{"scope":"trading"}}`

	p.run(t, []row{
		{"the public view", request{path: "/status"}, ok(`"state":"degraded"`, `"incidents":[{"id":"`+opened.ID, `"message":"Looking, password=`)},
		{"the runbook", by(maintainer, "/status/operator", ""), ok(path+"/updates", `"trigger":"incident_opened"`)},
		{"a pause needs an ADMIN", by(maintainer, path+"/updates", pausing), problem(403, fault.Forbidden)},
		{"an unknown scope", by(admin, path+"/updates", `{"message":"Lost.","pause":{"scope":"nope"}}`), invalid("pause.scope")},
		{"an unknown field", by(admin, path+"/updates", `{"message":"Lost.","id":"other"}`), invalid("id")},
		{"a pause", by(admin, path+"/updates", pausing), want{status: 200, lacks: texts("Lost."), headers: headers{"X-Trellis-System-Status": "paused"}}},
		{"an early postmortem", by(maintainer, path+"/postmortem", `{"message":"Why."}`), problem(409, fault.Conflict)},
		{"resolving", by(maintainer, path+"/updates", `{"message":"Fixed.","status":"Resolved"}`), ok(`"stillPaused":[{"scope":"trading"`)},
		{"a repeat", open, want{status: 201, has: texts(first.body), headers: headers{replayedHeader: "true"}}},
		{"the postmortem", by(maintainer, path+"/postmortem", `{"message":"Why."}`), ok(`"status":"postmortem"`)},
		{"a new title", by(maintainer, path+"/correct", `{"title":"Slow answers"}`), ok(`"title":"Slow answers"`)},
		{"a new message", by(maintainer, path+"/updates/"+opened.UpdateID+"/correct", `{"message":"Reworded."}`), ok("Reworded.")},
		{"reading it", by(maintainer, path+"/timeline", ""), want{status: 200, has: texts(opened.UpdateID, "Reworded."), lacks: texts("Looking")}},
		{
			"one in the past", by(maintainer, "/incidents", `{"title":"Old","message":"Over.","startedAt":"2020-01-01T10:00:00Z","resolvedAt":"2020-01-01T12:00:00+01:00"}`),
			want{status: 201, has: texts(`"resolvedAt":"2020-01-01T11:00:00Z"`)},
		},
		{"none is open", request{path: "/status"}, ok(`"incidents":[]`)},
		{"a page", by(maintainer, "/api/v1/incidents?limit=1", ""), ok(`"next":"` + opened.ID + `"`)},
		{"the next", by(maintainer, "/api/v1/incidents?limit=1&before="+opened.ID, ""), ok(`"title":"Old"`, `"next":null`)},
		{"another kind", by(maintainer, "/api/v1/incidents?kind=maintenance", ""), ok(`"incidents":[]`)},
		{"too long a page", by(maintainer, "/api/v1/incidents?limit=101", ""), invalid("limit")},
		{
			"a preview", by(maintainer, "/markdown/preview", `{"message":"**Hi**, password=hunter2"}`),
			want{status: 200, has: texts("<strong>Hi</strong>", `"removed":true`), lacks: texts("hunter2")},
		},
	})
}

func TestIncidentTemplatesThroughTheAPI(t *testing.T) {
	storetest.Each(t, func(t *testing.T, open storetest.Opener) {
		p := newPortal(t, setup{open: open})
		token := p.token(access.Maintainer)
		to := func(path, body string) request {
			return request{path: "/incident-templates" + path, body: body, token: token}
		}
		var saved struct{ ID string }
		p.do(to("", `{"name":"Slow","message":"Use password=hunter2","impact":"major","components":["api"]}`)).
			check(t, want{status: 200, lacks: texts("hunter2")}).decode(t, &saved)

		p.run(t, []row{
			{"listed", to("", ""), want{status: 200, has: texts(saved.ID, `"impact":"major"`, `"components":["api"]`), lacks: texts("hunter2")}},
			{"its name again", to("", `{"name":"slow"}`), invalid("name")},
			{"a bad impact", to("", `{"name":"Other","impact":"huge"}`), invalid("impact")},
			{"replaced", to("", `{"id":"`+saved.ID+`","name":"Slow","title":"Slow answers"}`), want{status: 200, has: texts(saved.ID)}},
			{"wholly", to("", ""), want{status: 200, has: texts("Slow answers", `"components":[]`), lacks: texts("major")}},
			{"removed", to("/remove", `{"id":"`+saved.ID+`"}`), want{status: 200}},
			{"gone", to("", ""), want{status: 200, has: texts(`"templates":[]`)}},
		})
	})
}
