package handlers_test

import (
	"net/url"
	"testing"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/internal/service"
)

func TestThePreviewWarnsOfALockThatIsAlreadyThere(t *testing.T) {
	const replaces, outlasts = "has already set this lock", "Your end will not apply"
	p := newPortal(t, setup{})
	jar := p.signedIn(access.Admin)
	p.submit(service.Pause{Scope: "payments", Reason: "Deploying"})
	p.submit(service.SetMaintenance{Reason: "Migrating"})
	preview := func(path, fields string) request {
		form, err := url.ParseQuery("reason=Mine&" + fields)
		must(t, err)
		return request{path: path, form: form, jar: jar}
	}
	p.run(t, []row{
		{"another scope", preview("/console/pause", "scope=trading&end=15m"), want{status: 200, lacks: texts(replaces, outlasts)}},
		{"a shorter end", preview("/console/pause", "scope=payments&end=15m"), want{status: 200, has: texts(replaces, outlasts)}},
		{"the same end", preview("/console/pause", "scope=payments"), want{status: 200, has: texts(replaces), lacks: texts(outlasts)}},
		{"a running window", preview("/console/maintenance", "end=1h"), want{status: 200, has: texts(replaces, outlasts)}},
		{
			"editing a pause",
			request{path: "/console/pause?scope=payments", jar: jar},
			want{status: 200, has: texts("Edit a pause"), lacks: texts(`value="trading"`)},
		},
		{
			"editing a running window",
			request{path: "/console/maintenance?id=" + p.service.Situation().Public.MaintenanceWindow.ID, jar: jar},
			want{status: 200, has: texts("Edit maintenance"), lacks: texts("When does it start?")},
		},
	})
}

func TestAFormPostedAfterTheSessionSaysThatNothingChanged(t *testing.T) {
	p := newPortal(t, setup{})
	got := p.do(request{path: "/console/pause", form: url.Values{"scope": {"all"}}})
	p.do(request{path: got.header.Get("Location")}).check(t, want{status: 200, has: texts("nothing was changed")})
}
