package statuspage

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/net/html"

	"github.com/statusportal/portal/domain/incident"
	"github.com/statusportal/portal/domain/redact"
	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/views"
)

var noon = time.Date(2030, 1, 31, 12, 0, 0, 0, time.UTC)

func redactor() *redact.Redactor { return redact.New(redact.Known{}) }

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func shopCatalog() *status.Catalog {
	return &status.Catalog{
		Scopes: []status.Scope{{ID: "pay", Impact: status.HighImpact}, {ID: "exports", Impact: status.LowImpact}},
		Components: []status.Component{
			{ID: "api", Label: "API", Group: "Core", Description: "Calls from apps"},
			{ID: "site", Label: "Site", Group: "Web"},
			{ID: "pay", Label: "Payments", Group: "Core", Scope: "pay"},
			{ID: "mail", Label: "Mail"},
		},
		Groups:       []status.Group{{ID: "core", Label: "Core"}},
		Dependencies: []status.Dependency{{ID: "db", Component: "pay", Criticality: status.Critical}, {ID: "loose"}},
	}
}

func situationOf(catalog *status.Catalog, facts status.Facts, recent ...*incident.Incident) *status.Situation {
	facts.ChangedAt = noon
	return &status.Situation{Catalog: catalog, Facts: facts, Public: status.Resolve(catalog, facts, noon), Recent: recent}
}

func render[T any](tb testing.TB, name string, situation *status.Situation) (answer T) {
	tb.Helper()
	zone, err := time.LoadLocation("Asia/Kolkata")
	must(tb, err)
	site := &views.Site{Title: "Shop", Zone: zone, Base: &url.URL{Scheme: "https", Host: "shop.example", Path: "/status"}}
	endpoints := Endpoints()
	content, err := endpoints[slices.IndexFunc(endpoints, func(e Endpoint) bool { return e.name == name })].Render(site, situation)
	must(tb, err)
	must(tb, json.Unmarshal(content, &answer))
	return answer
}

func timeline(id string, state incident.Status, impact incident.Impact, components ...string) *incident.Incident {
	found := &incident.Incident{
		ID: id, Kind: incident.Unplanned, Title: redactor().Redact("Q&A is slow"), Status: state, Impact: impact,
		Components: components, StartedAt: noon, CreatedAt: noon, UpdatedAt: noon,
		Updates: []incident.Update{{
			ID: id + "-1", Status: state, Message: redactor().RedactMarkdown("p99 < 2s & falling"), At: noon, CreatedAt: noon, UpdatedAt: noon,
		}},
	}
	for _, id := range components {
		found.Updates[0].Shifts = append(found.Updates[0].Shifts, incident.Shift{Component: id, From: "operational", To: "major_outage"})
	}
	if impact == incident.MaintenanceImpact {
		found.Kind, found.ScheduledFor = incident.Maintenance, noon
	}
	if !state.IsOpen() {
		found.ResolvedAt = noon
	}
	return found
}

func TestStatesInStatuspagesWords(t *testing.T) {
	pause := func(scope string) []status.Pause { return []status.Pause{{Scope: scope}} }
	down := map[string]status.DependencyState{"db": status.Unavailable}
	degrade := func(impact status.Impact, ids ...string) (facts status.Facts) {
		for _, id := range ids {
			facts.Degradations = append(facts.Degradations, status.Degradation{Component: id, Impact: impact})
		}
		return facts
	}
	all := []string{"api", "site", "pay", "mail"}
	tests := map[string]struct {
		facts  status.Facts
		recent *incident.Incident
		// want has the conditions of payments and its group, then the roll-up.
		want string
	}{
		"nothing amiss":           {want: "operational operational none All Systems Operational"},
		"one degraded":            {facts: degrade(status.DegradedPerformance, "api"), want: "operational degraded_performance minor Partially Degraded Service"},
		"all degraded":            {facts: degrade(status.DegradedPerformance, all...), want: "degraded_performance degraded_performance minor Degraded System Service"},
		"all down":                {facts: degrade(status.MajorOutage, all...), want: "major_outage major_outage critical Major System Outage"},
		"a pause":                 {facts: status.Facts{Pauses: pause("pay")}, want: "partial_outage partial_outage minor Minor Service Outage"},
		"paused and down":         {facts: status.Facts{Pauses: pause("pay"), Health: down}, want: "major_outage major_outage major Partial System Outage"},
		"all paused":              {facts: status.Facts{Pauses: pause("all")}, want: "partial_outage partial_outage major Partial System Outage"},
		"a pause on no component": {facts: status.Facts{Pauses: pause("exports")}, want: "operational operational minor Partially Degraded Service"},
		"a probe of no component": {
			facts: status.Facts{Health: map[string]status.DependencyState{"loose": status.Unavailable}},
			want:  "operational operational minor Partially Degraded Service",
		},
		"down in its maintenance": {
			facts: status.Facts{Health: down, Windows: []status.Window{{Blocking: true, StartsAt: noon, AffectedScopes: []string{"pay"}}}},
			want:  "under_maintenance under_maintenance maintenance Service Under Maintenance",
		},
		"an incident on no component":        {recent: timeline("a", incident.Identified, incident.Critical), want: "operational operational critical Major System Outage"},
		"an incident on a removed component": {recent: timeline("a", incident.Identified, incident.Major, "gone"), want: "operational operational major Partial System Outage"},
		"an incident without impact":         {recent: timeline("a", incident.Identified, incident.NoImpact), want: "operational operational none All Systems Operational"},
		"a resolved incident":                {recent: timeline("a", incident.Resolved, incident.Critical), want: "operational operational none All Systems Operational"},
	}
	for name, test := range tests {
		situation := situationOf(shopCatalog(), test.facts)
		if test.recent != nil {
			situation.Recent = []*incident.Incident{test.recent}
		}
		answer := render[document](t, "summary.json", situation)
		conditions := map[string]condition{}
		for _, shown := range answer.Components {
			conditions[shown.ID] = shown.Status
		}
		if got := fmt.Sprintf("%s %s %s %s", conditions["pay"], conditions["core"], answer.Status.Indicator, answer.Status.Description); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestGroupsAreComponents(t *testing.T) {
	var got []string
	for _, c := range render[document](t, "components.json", situationOf(shopCatalog(), status.Facts{})).Components {
		got = append(got, fmt.Sprintf("%s %s %d in=%s %v", c.ID, c.Name, c.Position, c.GroupID, c.Members))
	}
	// Clients keep the id of a group that has none in the file, so it may never change.
	want := []string{
		"core Core 1 in= [api pay]", "api API 1 in=core []", "913752681104 Web 2 in= [site]",
		"site Site 1 in=913752681104 []", "pay Payments 2 in=core []", "mail Mail 3 in= []",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func everyKindOfEvent() *status.Situation {
	return situationOf(shopCatalog(), status.Facts{},
		timeline("open", incident.Monitoring, incident.Minor, "api", "gone"),
		timeline("closed", incident.Postmortem, incident.Major),
		timeline("soon", incident.Scheduled, incident.MaintenanceImpact, "site"),
		timeline("now", incident.Verifying, incident.MaintenanceImpact),
		timeline("dropped", incident.Cancelled, incident.MaintenanceImpact))
}

func TestWhatEachEndpointLists(t *testing.T) {
	for name, want := range map[string]string{
		"summary.json":                         "[components incidents page scheduled_maintenances status] open soon now",
		"status.json":                          "[page status]",
		"components.json":                      "[components page]",
		"incidents.json":                       "[incidents page] open closed",
		"incidents/unresolved.json":            "[incidents page] open",
		"scheduled-maintenances.json":          "[page scheduled_maintenances] soon now dropped",
		"scheduled-maintenances/upcoming.json": "[page scheduled_maintenances] soon",
		"scheduled-maintenances/active.json":   "[page scheduled_maintenances] now",
	} {
		empty := render[map[string]any](t, name, situationOf(&status.Catalog{}, status.Facts{}))
		checkShape(t, name, "document", empty)
		checkShape(t, name, "document", render[any](t, name, everyKindOfEvent()))
		got := fmt.Sprint(slices.Sorted(maps.Keys(empty)))
		for _, found := range render[*document](t, name, everyKindOfEvent()).events() {
			got += " " + found.ID
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

const eventShape = "id:string name:string page_id:string shortlink:string status:string impact:string created_at:time " +
	"updated_at:time started_at:time monitoring_at:time? resolved_at:time? incident_updates:[]update components:[]component " +
	"reminder_intervals:string?"

// shapes restate the format. A type that ends in ? may be null, and one that ends in ~ may be left out.
var shapes = map[string]string{
	"document": "page:page status:status~ components:[]component~ incidents:[]incident~ scheduled_maintenances:[]maintenance~",
	"page":     "id:string name:string url:string time_zone:string updated_at:time",
	"status":   "indicator:string description:string",
	"component": "id:string name:string page_id:string status:string description:string? created_at:time updated_at:time " +
		"start_date:string? position:float64 showcase:bool only_show_if_degraded:bool group:bool group_id:string? components:[]string~",
	"incident":    eventShape,
	"maintenance": eventShape + " scheduled_for:time scheduled_until:time",
	"update": "id:string incident_id:string status:string body:string created_at:time updated_at:time display_at:time " +
		"affected_components:[]shift? deliver_notifications:bool custom_tweet:string? tweet_id:string?",
	"shift": "code:string name:string old_status:string new_status:string",
}

var timeInKolkata = regexp.MustCompile(`^2030-01-31T17:30:00\.000\+05:30$`)

func checkShape(t *testing.T, path, shape string, value any) {
	t.Helper()
	list, isList := value.([]any)
	object, isObject := value.(map[string]any)
	switch {
	case isList && strings.HasPrefix(shape, "[]"):
		for _, entry := range list {
			checkShape(t, path, shape[2:], entry)
		}
	case isObject && shapes[shape] != "":
		rest := maps.Clone(object)
		for field := range strings.FieldsSeq(shapes[shape]) {
			key, inner, _ := strings.Cut(field, ":")
			entry, has := object[key]
			delete(rest, key)
			isExcused := (!has && strings.HasSuffix(inner, "~")) || (has && entry == nil && strings.HasSuffix(inner, "?"))
			if !isExcused {
				checkShape(t, path+"."+key, strings.TrimRight(inner, "?~"), entry)
			}
		}
		if len(rest) > 0 {
			t.Errorf("%s has keys that the format lacks: %v", path, rest)
		}
	case shape == "time" && timeInKolkata.MatchString(fmt.Sprint(value)):
	case shape != fmt.Sprintf("%T", value):
		t.Errorf("%s is %v, want %s", path, value, shape)
	}
}

func TestAnIncidentInDetail(t *testing.T) {
	got := render[document](t, "incidents.json", everyKindOfEvent()).Incidents[0]
	entry := got.Updates[0]
	if got.Name != "Q&A is slow" || got.Shortlink != "https://shop.example/status/incidents/open" || !got.MonitoringAt.Equal(noon) ||
		len(got.Components) != 1 || got.Components[0].Description != "Calls from apps" || entry.Body != "p99 < 2s & falling" ||
		fmt.Sprint(entry.Shifts) != "[{api API operational major_outage} {gone gone operational major_outage}]" {
		t.Errorf("got %+v", got)
	}
}

func TestCancelledMaintenanceIsClosedAndSaysWhy(t *testing.T) {
	got := render[document](t, "scheduled-maintenances.json", everyKindOfEvent()).Maintenances[2]
	if entry := got.Updates[0]; got.Status != incident.Completed || entry.Status != incident.Completed || !strings.HasPrefix(entry.Body, "Cancelled. ") {
		t.Errorf("got %+v", got)
	}
}

func TestOnlyTheListOfAllIsCutAtFifty(t *testing.T) {
	situation := situationOf(shopCatalog(), status.Facts{})
	for i := range 60 {
		situation.Recent = append(situation.Recent, timeline(fmt.Sprint(i), incident.Identified, incident.NoImpact))
	}
	for name, want := range map[string]int{"incidents.json": 50, "incidents/unresolved.json": 60} {
		if got := len(render[document](t, name, situation).Incidents); got != want {
			t.Errorf("%s has %d, want %d", name, got, want)
		}
	}
}

func TestNamesAndBodiesOpenNoTag(t *testing.T) {
	catalog := &status.Catalog{Components: []status.Component{{ID: "a", Label: "<i>", Description: "<i>", Group: "<i>"}}}
	found := timeline("a", incident.Identified, incident.Minor, "a")
	found.Updates[0].Message = redactor().RedactMarkdown("Use `<host>`, \\<img src=x> or <*b*> if a<b")
	answer := render[json.RawMessage](t, "summary.json", situationOf(catalog, status.Facts{}, found))
	if opensMarkup.Match(answer) || !strings.Contains(string(answer), `"name":"‹i>"`) {
		t.Errorf("got %s", answer)
	}
}

func TestTextIsOnlyTextToAnHTMLParser(t *testing.T) {
	pieces := []string{"<", "<", ">", "/", "!--", "?", "script", "IMG src=x", " ", "\n", "&lt;", "`", "\\", "1"}
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		var raw strings.Builder
		for range 8 {
			raw.WriteString(pieces[random.IntN(len(pieces))])
		}
		text := inert(raw.String())
		tokens := html.NewTokenizer(strings.NewReader("<p>" + text + "</p>"))
		var markup []string
		for tokens.Next() != html.ErrorToken {
			if token := tokens.Token(); token.Type != html.TextToken {
				markup = append(markup, token.String())
			}
		}
		if !slices.Equal(markup, []string{"<p>", "</p>"}) {
			t.Fatalf("%q has the markup %q", text, markup)
		}
	}
}
