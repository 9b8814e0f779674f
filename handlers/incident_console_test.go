package handlers_test

import (
	"crypto/rand"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/incident"
	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/config"
	"github.com/statusportal/portal/internal/service"
	"github.com/statusportal/portal/internal/store"
)

const (
	newIncident = "/console/incidents/new"
	slowAPI     = "title=Slow API&message=We are looking.&components=api"
)

// tell writes to an incident as a colleague would, and returns its page in the console.
func (b *tab) tell(request service.IncidentRequest) (id, desk string) {
	b.tb.Helper()
	written, err := b.service.WriteIncident(b.tb.Context(), host(), request)
	must(b.tb, err)
	return written.ID, "/console/incidents/" + written.ID
}

func (b *tab) tellOfSlowAPI() (id, desk string) {
	b.tb.Helper()
	return b.tell(service.OpenIncident{Title: "Slow API", Message: "We are looking.", Components: []string{"api"}, StartedAt: fromNow(-time.Hour)})
}

// onlyIncident returns the one that is stored.
func (b *tab) onlyIncident() *incident.Incident {
	b.tb.Helper()
	all, err := b.service.Incidents(b.tb.Context(), store.IncidentPage{Size: 9})
	must(b.tb, err)
	if len(all) != 1 {
		b.tb.Fatalf("%d incidents are stored, want 1", len(all))
	}
	return all[0]
}

func (b *tab) hides(lacks ...string) *tab {
	b.tb.Helper()
	b.check(b.tb, want{status: b.status, lacks: lacks})
	return b
}

func TestAnIncidentIsPreviewedBeforeItIsPublished(t *testing.T) {
	b, secret := newTab(t, "Europe/Berlin"), rand.Text()
	typed := "title=1 < 2 at db.internal&message=**Down**%0D%0Apostgres://app:" + secret + "@db.internal/app&impact=major&components=api&components=cache"
	b.open(newIncident).shows(200, "Europe/Berlin").hides(`name="publish"`, `name="quiet"`)
	b.press("Preview", typed).shows(200, "<strong>Down</strong>", "1 &lt; 2 at <mark>", "What is marked", "Partial outage", "No notice goes out").publishes(nothingSet)
	if preview := textOf(b.elements(t, "section")[0]); strings.Contains(preview, secret) {
		t.Errorf("the preview has the secret: %s", preview)
	}
	for _, change := range texts("title=Other", "message=Other", "impact=critical", "components=api", "status=identified", "start=-1h", "pause.scope=defi") {
		b.press("Publish the incident", change).shows(409, "the form changed after its preview").holds(change).publishes(nothingSet)
	}
	b.press("Publish the incident", "").shows(200, "The incident is published.", "Resume DeFi").hides(secret).publishes(`"impact":"critical"`, `"scope":"defi"`)
	if got := time.Since(b.onlyIncident().StartedAt).Round(10 * time.Minute); got != time.Hour {
		t.Errorf("it started %v ago, want an hour", got)
	}
}

func TestAnIncidentFormKeepsWhatWasTyped(t *testing.T) {
	b := newTab(t, "Europe/Berlin")
	for typed, problem := range map[string]string{
		"start=at&startedAt=2999-01-01T09:00":                           "The start must not be in the future.",
		"start=at&startedAt=2024-03-31T02:30":                           "does not exist in Europe/Berlin",
		"pause.scope=defi&pauseFor=at&pause.expiresAt=2020-01-01T09:00": "The end of the pause must",
	} {
		b.open(newIncident).press("Preview", slowAPI+"&"+typed).shows(422, problem, `class="fold" open`).holds(slowAPI + "&" + typed)
	}
	b.open(newIncident).press("Preview", slowAPI)
	must(t, b.store.Close())
	b.response = b.do(b.submission(t, "Publish the incident", nil, b.jar))
	b.shows(503).holds(slowAPI)
}

func TestAPastIncidentIsEnteredInTheZoneShown(t *testing.T) {
	b := newTab(t, "Europe/Berlin")
	b.open(newIncident).press("Preview", slowAPI+"&status=resolved&start=at&startedAt=2024-07-01T10:00&end=at&resolvedAt=2024-07-01T12:00").
		press("Publish the incident", "").shows(200, "Resolved after 2 h", "2024-07-01T08:00:00Z").publishes(nothingSet)
}

func TestAFormSentTwiceIsPublishedOnce(t *testing.T) {
	b := newTab(t, "UTC")
	click := b.open(newIncident).press("Preview", slowAPI+"&pause.scope=defi&pauseFor=30m").submission(t, "Publish the incident", nil, b.jar)
	b.do(click).check(t, want{status: 303})
	// The pause's end now reads as a later second.
	time.Sleep(time.Until(time.Now().Truncate(time.Second).Add(time.Second)))
	b.do(click).check(t, redirectTo("/console/incidents"))

	desk := "/console/incidents/" + b.onlyIncident().ID
	for _, form := range []struct{ path, button string }{{"/update", "Publish the update"}, {"/update", "Publish the update"}, {"/resolve", "Resolve now"}} {
		click = b.open(desk+form.path).press("Preview", "message=The same.").submission(t, form.button, nil, b.jar)
		for range 2 {
			b.do(click).check(t, redirectTo(desk))
		}
	}
	if got := len(b.onlyIncident().Updates); got != 4 {
		t.Errorf("%d updates, want one for each of 4 forms", got)
	}
}

func TestOnlyAnAdminPausesFromAnIncident(t *testing.T) {
	b := newTab(t, "UTC")
	b.open(newIncident).press("Preview", slowAPI+"&pause.scope=all").press("Publish the incident", "").shows(422, "This locks everything.").publishes(nothingSet)

	click := b.submission(t, "Publish the incident", url.Values{"confirm": {"yes"}}, b.signedIn(access.Maintainer))
	b.do(click).check(t, want{status: 403, has: texts("We are looking."), headers: inState(status.Operational)})
	b.press("Publish the incident", "confirm=yes").publishes(`"readOnly":true`)

	b.jar = click.jar
	desk := "/console/incidents/" + b.onlyIncident().ID
	b.open(newIncident).hides("pause.scope")
	b.open(desk+"/resolve").shows(200, "Still paused.", "An ADMIN can resume").hides(`name="resume"`)
	click = b.submission(t, "Preview", nil, b.jar)
	click.form.Set("resume", "all")
	b.do(click).check(t, want{status: 403})
	b.press("Resolve now", "").shows(200, "The incident is resolved.", "Still paused").hides("/resume").publishes(`"readOnly":true`)
}

func TestResolvingOffersToResume(t *testing.T) {
	b := newTab(t, "UTC")
	_, desk := b.tellOfSlowAPI()
	b.submit(service.Pause{Scope: "trading", Reason: "Halted"})
	b.submit(service.Pause{Scope: "defi", Reason: "Halted"})

	b.open(desk+"/resolve").press("Resume Trading", "message=All is well.").
		shows(200, "The scope is resumed.", "Resume DeFi").hides("Resume Trading").holds("message=All is well.").publishes(`"title":"Slow API"`)
	b.press("Resolve now", "").shows(200, "Still paused", "All is well.")
	b.press("Resume DeFi", "").shows(200, "The scope is resumed.", "Write the postmortem").hides("Still paused").publishes(nothingSet)
}

func TestAnUpdateUndoesNoColleaguesChange(t *testing.T) {
	b := newTab(t, "UTC")
	id, desk := b.tellOfSlowAPI()
	b.open(desk+"/update").holds("status=investigating&impact=minor&components=api&title=Slow API").press("Preview", "message=Still looking.")
	b.tell(service.UpdateIncident{ID: id, IncidentUpdate: service.IncidentUpdate{
		Message: "Over.", Status: "resolved", Impact: "critical", Components: []string{"cache"}, Title: new("Down"),
	}})
	b.press("Publish the update", "").shows(409).press("Publish the update", "").shows(200, "The update is published.")
	if got := b.onlyIncident(); fmt.Sprintln(got.Status, got.Impact, got.Components, got.Title) != "resolved critical [api cache] Down\n" {
		t.Errorf("the incident is now %+v", got)
	}

	b.open(desk+"/update").press("Preview", "message=Again.&status=identified&components=api").shows(200, "This reopens the incident").
		press("Publish the update", "").publishes(`"status":"identified","impact":"critical","components":["api"]`)
}

func TestACorrectionChangesOnlyWhatWasTouched(t *testing.T) {
	b := newTab(t, "UTC")
	id, desk := b.tellOfSlowAPI()
	b.tell(service.UpdateIncident{ID: id, IncidentUpdate: service.IncidentUpdate{Message: "Worse.", Impact: "critical"}})
	before := b.onlyIncident()

	b.open(desk+"/correct").press("Preview", "title=").shows(422, "The title is required")
	b.press("Preview", "title=API errors").shows(200, "A correction sends no notice").press("Publish the correction", "").shows(200, "API errors")
	b.open(b.linkNamed(t, "Correct this")).holds("message=Worse.").press("Preview", "message=Much worse.").
		press("Publish the correction", "").shows(200, "Much worse.", "Corrected ")
	if after := b.onlyIncident(); !after.StartedAt.Equal(before.StartedAt) || !after.Updates[0].At.Equal(before.Updates[0].At) || len(after.Phases()) != 2 {
		t.Errorf("the corrections changed times or impacts: %+v", after)
	}

	b.open(desk+"/correct").press("Preview", "impact=major&components=cache&start=at&startedAt=2024-07-01T10:00").press("Publish the correction", "").
		publishes(`"impact":"major","components":["cache"],"startedAt":"2024-07-01T10:00:00Z"`)
	b.do(request{path: desk + "/updates/none/correct", jar: b.jar}).check(t, want{status: 404})
}

func TestCodeIsCorrectedAsItWasTyped(t *testing.T) {
	const typed = "A `List<Order>` was `<nil>`."
	b := newTab(t, "UTC")
	_, desk := b.tell(service.OpenIncident{Title: "Errors", Message: typed})
	before := b.onlyIncident()
	b.open(desk)
	b.open(b.linkNamed(t, "Correct this")).holds("message="+typed).press("Publish the correction", "").shows(200, "<code>List&lt;Order&gt;</code>")
	if after := b.onlyIncident(); !after.Updates[0].Equal(before.Updates[0]) {
		t.Errorf("the update became %+v", after.Updates[0])
	}
}

func TestTheWordsOfMaintenanceAreCorrectedInTheConsole(t *testing.T) {
	b := newTab(t, "UTC")
	_, err := b.service.Submit(t.Context(), host(), service.SetMaintenance{Reason: "Moving Bigcorp", ScheduledStartAt: fromNow(time.Hour)})
	must(t, err)
	b.open("/console/calendar")
	b.open(b.linkNamed(t, "Moving Bigcorp"))
	b.open(b.linkNamed(t, "Correct the details")).shows(200, "edit the window").hides(`name="impact"`, `name="startedAt"`).
		press("Preview", "title=Moving a customer").press("Publish the correction", "").shows(200, "Moving a customer")
	b.open(b.linkNamed(t, "Correct this")).hides(`name="at"`).
		press("Preview", "message=Moving a customer").press("Publish the correction", "").shows(200).hides("Bigcorp")
}

func TestThePreviewSaysWhetherNoticesGoOut(t *testing.T) {
	p := newPortal(t, setup{configure: func(cfg *config.Config) { cfg.Notices.Channels = []config.Channel{{Type: config.Slack}} }})
	b := &tab{portal: p, jar: p.signedIn(access.Admin)}
	wantDeliveries := func(count int) {
		t.Helper()
		deliveries, err := p.notifier.Deliveries(t.Context(), "", store.Page{Size: 9})
		if must(t, err); len(deliveries) != count {
			t.Errorf("%d deliveries, want %d", len(deliveries), count)
		}
	}
	b.open(newIncident).press("Preview", slowAPI+"&quiet=yes").shows(200, "No notice of this goes out").press("Publish the incident", "")
	wantDeliveries(0)
	b.open(b.linkNamed(t, "Resolve")).shows(200, "A notice goes out to your channels").press("Resolve now", "")
	wantDeliveries(1)
}

func TestTheIncidentListPagesThroughEachOnce(t *testing.T) {
	b := newTab(t, "UTC")
	var open, past, listed []string
	for i := range 56 {
		request := service.OpenIncident{Title: fmt.Sprintf("Case %d.", i), Message: "Text", StartedAt: fromNow(-time.Duration(i+1) * time.Hour)}
		if i%25 == 4 {
			open = append(open, request.Title)
		} else {
			past, request.Status = append(past, request.Title), "resolved"
		}
		b.tell(request)
	}
	b.submit(service.SetMaintenance{Reason: "Case 99."})

	title, pages := regexp.MustCompile(`>(Case \d+\.)</a>`), 0
	for path := "/console/incidents"; path != "" && pages < 9; path = b.linkNamed(t, "Older") {
		for _, match := range title.FindAllStringSubmatch(b.open(path).body, -1) {
			listed = append(listed, match[1])
		}
		pages++
	}
	if pages != 2 || !slices.Equal(listed, append(open, past...)) {
		t.Errorf("%d pages list %q", pages, listed)
	}
}

func TestTemplatesAreKeptAndUsed(t *testing.T) {
	const list, wording = "/console/incident-templates", "title=Slow API&message=We are *looking*.&impact=major&components=api"
	b := newTab(t, "UTC")
	b.open(list).shows(200, "no template yet").open(b.linkNamed(t, "New template")).press("Save", wording).shows(422, "The name is required", "We are *looking*.")
	click := b.submission(t, "Save", url.Values{"name": {"Slowness"}}, b.jar)
	for range 2 {
		b.do(click).check(t, redirectTo(list))
	}
	b.open(list).open(b.linkNamed(t, "Edit")).press("Save", "status=identified").shows(200, "The template is saved.", "<em>looking</em>")

	b.open(newIncident).open(b.linkNamed(t, "Slowness")).holds(wording+"&status=identified").press("Publish the incident", "").publishes(`"title":"Slow API"`)
	b.open(b.linkNamed(t, "Post an update")).open(b.linkNamed(t, "Slowness")).holds("message=We are *looking*.")
	b.open(list).press("Remove this template", "").shows(200, "The template is removed.", "no template yet")
	b.do(request{path: list + "/edit?id=gone", jar: b.jar}).check(t, want{status: 404})
}

func TestTheOverviewLinksIncidentsAndAlerts(t *testing.T) {
	p := newPortal(t, setup{base: "http://portal.test/status-page"})
	b := &tab{portal: p, jar: p.signedIn(access.Maintainer)}
	_, desk := b.tellOfSlowAPI()
	p.do(request{path: "/alerts/alertmanager", token: p.token(access.Service), body: `{"version": "4",
		"alerts": [{"status": "firing", "labels": {"alertname": "Evictions", "component": "cache"}}]}`}).check(t, want{status: 200})

	b.open("/status-page/console").hides("Pause a scope")
	for text, route := range map[string]string{"Slow API": desk, "Alert: Evictions": "/console/alerts", "Open an incident": newIncident} {
		if got := b.linkNamed(t, text); got != "/status-page"+route {
			t.Errorf("%q links to %q", text, got)
		}
	}
	for _, route := range texts("/console/incidents", newIncident, desk, desk+"/update", desk+"/resolve", "/console/incident-templates/edit") {
		for _, address := range b.open("/status-page"+route).addresses(t, "a", "form", "link") {
			if !strings.HasPrefix(address, "/status-page/") {
				t.Errorf("%s points to %s", route, address)
			}
		}
	}
}
