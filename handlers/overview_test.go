package handlers_test

import (
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"testing"
	"time"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/service"
)

func TestOneClickLiftsEachCause(t *testing.T) {
	b := newTab(t, "UTC")
	b.submit(service.Degrade{ComponentID: "cache", Reason: "Slow"})
	b.submit(service.Pause{Scope: "trading", Reason: "Halted"})
	b.submit(service.SetMaintenance{Reason: "Upgrade"})
	b.submit(service.SetMaintenance{Reason: "Later", ScheduledStartAt: fromNow(time.Hour)})

	b.do(request{path: "/console", jar: b.signedIn(access.Maintainer)}).
		check(t, want{status: 200, has: texts("Slow", "Halted", "Upgrade", "Later"), lacks: texts("End maintenance", `action="/console/resume"`)})
	b.do(request{path: "/console/maintenance/clear", form: url.Values{}, jar: b.jar}).check(t, want{status: 422, headers: inState(status.Maintenance)})

	b.do(b.open("/console").submission(t, "End maintenance", nil, b.jar)).check(t, want{status: 303, headers: inState(status.Paused)})
	b.open("/console").shows(200, "The maintenance is off the page").publishes("Later")
	b.press("Cancel maintenance", "").publishes(`"maintenanceWindows":[]`)
	b.press("Resume Trading", "reason=Ledger agrees").shows(200, "The scope is resumed.", "Ledger agrees").publishes(`{"state":"degraded"`)
	b.press("Mark", "").shows(200, "The degradation is cleared.").publishes(nothingSet)
}

func TestOneClickExtendsALockThatEndsSoon(t *testing.T) {
	end := time.Now().Add(5 * time.Minute).UTC().Truncate(time.Second)
	soon := new(end.Format(time.RFC3339))
	for name, test := range map[string]struct{ set, lift service.Request }{
		"a pause":  {service.Pause{Scope: "trading", Reason: "Halted", ExpiresAt: soon}, service.Resume{Scope: "trading"}},
		"a window": {service.SetMaintenance{Reason: "Upgrade", EstimatedEndAt: soon}, service.ClearMaintenance{}},
	} {
		t.Run(name, func(t *testing.T) {
			b := newTab(t, "UTC")
			b.submit(test.set)
			click := b.open("/console").submission(t, "Extend by 30 minutes", nil, b.jar)
			for range 2 {
				b.do(click).check(t, redirectTo("/console"))
				b.publishes(end.Add(30 * time.Minute).Format(time.RFC3339))
			}
			b.open("/console").check(t, want{status: 200, has: texts("The lock is extended."), lacks: texts("Extend by")})

			b.submit(test.lift)
			b.do(click).check(t, want{status: 409, has: texts(`class="alert outage"`), headers: inState(status.Operational)})
		})
	}
}

func TestPollingLeavesTheConfirmationForThePage(t *testing.T) {
	b := newTab(t, "UTC")
	const done = "The scope is resumed."
	b.run(t, []row{
		{"a change", request{path: "/console/resume", form: url.Values{"scope": {"all"}}, jar: b.jar}, redirectTo("/console")},
		{"a poll", request{path: "/console/overview", jar: b.jar}, want{status: 200, lacks: texts(done), headers: headers{"Set-Cookie": ""}}},
		{"the page", request{path: "/console", jar: b.jar}, want{status: 200, has: texts(done)}},
	})
}

func TestHistoryPagesThroughEveryChangeOnce(t *testing.T) {
	b := newTab(t, "UTC")
	var made, listed []string
	for i := range 104 {
		made = append(made, fmt.Sprintf("Step %d.", i))
		b.submit(service.Pause{Scope: "trading", Reason: made[i]})
	}
	slices.Reverse(made)

	step, pages := regexp.MustCompile(`Step \d+\.`), 0
	for path := "/console/history"; path != "" && pages < 9; path = b.linkNamed(t, "Older") {
		listed = append(listed, step.FindAllString(b.open(path).body, -1)...)
		pages++
	}
	if pages != 3 || !slices.Equal(listed, made) {
		t.Errorf("%d pages list %q", pages, listed)
	}
	b.open(b.linkNamed(t, "Newest")).shows(200, made[0])
	b.open("/console/history?before=soon").shows(200, made[0])
	b.open("/console/history?before=-1").shows(200, made[0])
}
