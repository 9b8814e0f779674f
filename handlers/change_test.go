package handlers_test

import (
	"crypto/rand"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/config"
	"github.com/statusportal/portal/internal/service"
)

// A tab is an admin's browser tab, without JavaScript.
type tab struct {
	*portal
	response

	jar http.CookieJar
}

func newTab(t *testing.T, zone string) *tab {
	t.Helper()
	location, err := time.LoadLocation(zone)
	must(t, err)
	p := newPortal(t, setup{configure: func(cfg *config.Config) { cfg.Page.Zone = location }})
	return &tab{portal: p, jar: p.signedIn(access.Admin)}
}

func (b *tab) open(path string) *tab {
	b.tb.Helper()
	b.response = b.do(request{path: path, jar: b.jar}).check(b.tb, want{status: 200})
	return b
}

// press changes controls, given as in a query, and follows a redirect.
func (b *tab) press(button, typed string) *tab {
	b.tb.Helper()
	values, err := url.ParseQuery(typed)
	must(b.tb, err)
	if b.response = b.do(b.submission(b.tb, button, values, b.jar)); b.status == http.StatusSeeOther {
		b.open(b.header.Get("Location"))
	}
	return b
}

func (b *tab) shows(status int, has ...string) *tab {
	b.tb.Helper()
	b.check(b.tb, want{status: status, has: has})
	return b
}

// holds checks the controls of the form for a change, given as in a query.
func (b *tab) holds(controls string) *tab {
	b.tb.Helper()
	wanted, err := url.ParseQuery(controls)
	must(b.tb, err)
	form := b.submission(b.tb, "Preview", nil, nil).form
	for name := range wanted {
		if got, want := strings.Join(form[name], ","), strings.Join(wanted[name], ","); got != want {
			b.tb.Errorf("%s holds %q, want %q", name, got, want)
		}
	}
	return b
}

// publishes checks the public view.
func (b *tab) publishes(has ...string) *tab {
	b.tb.Helper()
	b.do(request{path: "/status"}).check(b.tb, want{status: b.view().HTTPStatusCode, has: has})
	return b
}

const nothingSet = `{"state":"operational"`

func TestEachFormPreviewsBeforeItPublishes(t *testing.T) {
	for _, test := range []struct{ path, typed, button, effect, published string }{
		{"/console/pause", "scope=trading", "Pause now", "writes are refused", `"tradingEnabled":false`},
		{"/console/degradation", "componentId=cache&impact=major_outage", "Publish degradation", "jobs back off", `"major_outage"`},
		{"/console/maintenance", "blocking=false&affectedScopes=defi&affectedScopes=oracle", "Publish maintenance", "Nothing is blocked", `"blocking":false`},
	} {
		t.Run(test.path, func(t *testing.T) {
			b, secret := newTab(t, "UTC"), rand.Text()
			before := b.view().Revision
			b.open(test.path).check(t, want{status: 200, lacks: texts(`name="publish"`)})
			b.press("Preview", test.typed+"&reason=One%0D%0ATwo: postgres://app:"+secret+"@db.internal/app").shows(200, test.effect, "<mark>").holds(test.typed)
			if preview := textOf(b.elements(t, "section")[0]); strings.Contains(preview, secret) || b.view().Revision != before {
				t.Errorf("the preview has the secret, or published: %s", preview)
			}
			b.press(test.button, "").publishes(test.published, `One\nTwo`).check(t, want{status: 200, has: texts(`class="alert ok"`), lacks: texts(secret)})
			b.open("/console").check(t, want{status: 200, lacks: texts(`class="alert ok"`)})
		})
	}
}

func TestOnlyWhatWasPreviewedIsPublished(t *testing.T) {
	b := newTab(t, "UTC")
	unseen := url.Values{"scope": {"trading"}, "reason": {"Halted"}, "publish": {""}}
	b.do(request{path: "/console/pause", form: unseen, jar: b.jar}).check(t, want{status: 409})

	b.open("/console/pause").press("Preview", "scope=trading&reason=Halted")
	for _, changed := range texts("reason=Stopped", "scope=payments", "end=1h") {
		b.press("Pause now", changed).shows(409, "changed after its preview").holds(changed).publishes(nothingSet)
	}
	b.press("Pause now", "").shows(200, "The pause is in force.").publishes(`"paymentsEnabled":false`, `"tradingEnabled":true`, "Stopped")
	if left := time.Until(*b.view().PausedScopes[0].ExpiresAt).Round(10 * time.Minute); left != time.Hour {
		t.Errorf("the pause lasts %v, want an hour", left)
	}
}

func TestLockingEverythingNeedsATick(t *testing.T) {
	for _, test := range []struct{ name, path, typed, button string }{
		{"pause all", "/console/pause", "scope=all", "Pause now"},
		{"maintenance now", "/console/maintenance", "", "Publish"},
		{"maintenance later", "/console/maintenance", "start=at&scheduledStartAt=2090-01-01T09:00", "Publish"},
	} {
		t.Run(test.name, func(t *testing.T) {
			b := newTab(t, "UTC")
			b.open(test.path).press("Preview", test.typed+"&reason=Upgrade").shows(200, "Lock everything.")
			b.press(test.button, "").shows(422, "Tick the box").publishes(nothingSet, `"maintenanceWindows":[]`)
			b.press(test.button, "confirm=yes").shows(200, `class="alert ok"`).publishes("Upgrade")
		})
	}
}

func TestARefusedFormKeepsWhatWasTyped(t *testing.T) {
	const reason = "&reason=Q%26A </textarea>%0D%0Anext"
	b := newTab(t, "Europe/Berlin")
	b.staysUnchanged()
	for _, test := range []struct{ path, typed, problem string }{
		{"/console/pause", "scope=&end=4h" + reason, "The scope "},
		{"/console/pause", "scope=defi&reason=", "The reason is required"},
		{"/console/pause", "scope=defi&end=at&expiresAt=" + reason, "The end needs both a date and a time"},
		{"/console/pause", "scope=defi&end=at&expiresAt=2001-01-01T09:00" + reason, "The end must"},
		{"/console/pause", "scope=defi&end=at&expiresAt=2090-01-01T09:00&zone=Mars/Olympus" + reason, "time zone that the portal does not know"},
		{"/console/maintenance", "start=at&scheduledStartAt=2090-03-26T02:30&affectedScopes=defi" + reason, "The start does not exist in Europe/Berlin"},
		{"/console/maintenance", "start=at&scheduledStartAt=2090-01-02T09:00&end=at&estimatedEndAt=2090-01-01T09:00" + reason, "The end must be after the start"},
		{"/console/degradation", "componentId=&impact=partial_outage" + reason, "The component "},
	} {
		b.open(test.path).press("Preview", test.typed).holds(test.typed).
			check(t, want{status: 422, has: texts(test.problem, `aria-invalid="true"`), lacks: texts(`name="publish"`)})
	}
	b.open("/console/pause").press("Preview", "scope=defi&end=soon&reason=Stop").shows(422, "one of those offered")
	b.open("/console/pause").press("Preview", "reason="+strings.Repeat("x", 1<<20)).shows(413, "1 MiB")
}

func TestTimesAreReadInTheZoneThatTheFormShows(t *testing.T) {
	for _, test := range []struct{ name, zone, start, end string }{
		{"the page's zone", "", "2090-01-01T09:00:00Z", "2090-01-01T10:00:00Z"},
		{"the browser's zone", "&zone=America/New_York", "2090-01-01T19:30:00Z", "2090-01-01T20:30:00Z"},
	} {
		t.Run(test.name, func(t *testing.T) {
			b := newTab(t, "Asia/Kolkata")
			b.open("/console/maintenance").holds("zone=Asia/Kolkata")
			b.press("Preview", "reason=Work&blocking=false&start=at&scheduledStartAt=2090-01-01T14:30&end=1h"+test.zone).press("Publish", "")
			b.publishes(`"scheduledStartAt":"` + test.start + `","estimatedEndAt":"` + test.end + `"`)
		})
	}
}

func TestThePageLabelsItsTimesWithTheirZone(t *testing.T) {
	b := newTab(t, "Asia/Kolkata")
	b.submit(service.SetMaintenance{Reason: "Work", ScheduledStartAt: new("2090-01-01T09:00:00Z")})
	b.open("/").shows(200, `<time datetime="2090-01-01T09:00:00Z">1 Jan 2090, 14:30 IST</time>`)
}

func (b *tab) edit() *tab {
	b.tb.Helper()
	return b.open(b.open("/console").linkNamed(b.tb, "Edit"))
}

func TestEditingStartsFromWhatIsSet(t *testing.T) {
	start, end := new("2090-01-01T09:00:00Z"), new("2090-01-01T10:00:00Z")
	for _, test := range []struct {
		name          string
		set           service.Request
		holds, button string
	}{
		{"a pause", service.Pause{Scope: "all", Reason: "Old", ExpiresAt: end}, "scope=all&end=at&expiresAt=2090-01-01T15:30", "Publish changes"},
		{"a running window", service.SetMaintenance{Reason: "Old", EstimatedEndAt: end}, "start=&blocking=true&estimatedEndAt=2090-01-01T15:30", "Publish"},
		{
			"a coming window",
			service.SetMaintenance{Reason: "Old", ScheduledStartAt: start, EstimatedEndAt: end, AffectedScopes: texts("oracle")},
			"start=at&scheduledStartAt=2090-01-01T14:30&affectedScopes=oracle", "Publish",
		},
		{
			"a degradation",
			service.Degrade{ComponentID: "cache", Reason: "Old", Impact: "partial_outage", EstimatedRecoveryAt: end},
			"componentId=cache&impact=partial_outage&estimatedRecoveryAt=2090-01-01T15:30", "Publish",
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			b := newTab(t, "Asia/Kolkata")
			b.submit(test.set)
			b.edit().holds(test.holds+"&reason=Old").press("Preview", "reason=New").press(test.button, "").shows(200, `class="alert ok"`)
			b.do(request{path: "/status"}).check(t, want{status: b.view().HTTPStatusCode, has: texts("New", *end), lacks: texts("Old")})
		})
	}
}

func TestEditingTheTextDoesNotMoveALock(t *testing.T) {
	for _, test := range []struct{ name, end, kept string }{
		{"the first of a doubled hour", "2090-10-29T00:30:00Z", "2090-10-29T00:30:00Z"},
		{"the second of a doubled hour", "2090-10-29T01:30:00Z", "2090-10-29T01:30:00Z"},
		{"seconds round up", "2090-01-01T09:00:45Z", "2090-01-01T09:01:00Z"},
	} {
		t.Run(test.name, func(t *testing.T) {
			b := newTab(t, "Europe/Berlin")
			b.submit(service.SetMaintenance{Reason: "Old", EstimatedEndAt: &test.end})
			b.edit().press("Preview", "reason=New").press("Publish", "").publishes("New", `"estimatedEndAt":"`+test.kept)
		})
	}
}

func TestEditingCanStartAWindowAndDropItsLimits(t *testing.T) {
	b := newTab(t, "UTC")
	b.submit(service.SetMaintenance{Reason: "Work", ScheduledStartAt: fromNow(time.Hour), EstimatedEndAt: fromNow(2 * time.Hour), AffectedScopes: texts("oracle")})
	b.response = b.do(b.edit().submission(t, "Preview", url.Values{"start": {""}, "end": {""}, "affectedScopes": nil}, b.jar))
	b.press("Publish", "confirm=yes")
	if windows := b.view().MaintenanceWindows; len(windows) != 1 || !windows[0].Locks() || !windows[0].AffectsAll() || windows[0].EstimatedEndAt != nil {
		t.Errorf("the windows are %+v, want one that locks everything until it is lifted", windows)
	}
}

func TestEditingCanDropAnExpectedRecovery(t *testing.T) {
	b := newTab(t, "UTC")
	b.submit(service.Degrade{ComponentID: "cache", Reason: "Slow", EstimatedRecoveryAt: fromNow(time.Hour)})
	b.edit().press("Preview", "end=").press("Publish", "")
	if cache := b.view().Components["cache"]; cache.State != status.Degraded || !cache.EstimatedRecoveryAt.IsZero() {
		t.Errorf("the cache is %+v, want it degraded with no time", cache)
	}
}
