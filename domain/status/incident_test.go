package status_test

import (
	"strings"
	"testing"

	"github.com/statusportal/portal/domain/incident"
	"github.com/statusportal/portal/domain/status"
)

func openIncident(id string, impact incident.Impact, components ...string) status.TellIncident {
	return status.TellIncident{
		Incident: &incident.Incident{
			ID: id, Kind: incident.Unplanned, Title: text("Errors in " + id + "."), Status: incident.Investigating,
			Impact: impact, Components: components, StartedAt: epoch, UpdatedAt: epoch,
		},
		Excerpt: text("We are on it."),
		Trigger: status.IncidentOpened,
	}
}

func TestAnIncidentShowsOnItsComponents(t *testing.T) {
	for impact, want := range map[incident.Impact]status.Impact{
		incident.NoImpact: status.NoImpact, incident.Minor: status.DegradedPerformance,
		incident.Major: status.PartialOutage, incident.Critical: status.MajorOutage,
	} {
		view := newPortal(t, openIncident("a", impact, "api", "retired")).view()
		equal(t, "impact", view.Components["api"].Impact, want)
		equal(t, "degraded", view.State == status.Degraded, want != status.NoImpact)
		equal(t, "without the incident", view.Components["api"].Trouble(), status.Trouble{Impact: status.NoImpact})
		equal(t, "decoded", fromJSON[status.PublicView](t, toJSON(t, view)).Incidents, view.Incidents)
	}
}

func TestIncidentsLeadTheSummaryAndTheBanner(t *testing.T) {
	type changes = []status.Change
	for _, c := range []struct {
		changes                 changes
		summary, badge, message string
	}{
		{changes{openIncident("a", incident.Minor, "api")}, "We are investigating an incident: Errors in a.", "Degraded", "We are on it."},
		{changes{openIncident("a", incident.Minor), openIncident("b", incident.Critical)}, "We are working on 2 incidents, among them: Errors in b.", "Outage", "We are on it."},
		{changes{openIncident("a", incident.Minor, "api"), degrade("cache")}, "We are seeing problems with Cache, and are investigating an incident: Errors in a.", "Degraded", "Errors in a: We are on it.\nCache: "},
		{changes{openIncident("a", incident.Major), pause("trading")}, "We have paused Trading, and are investigating an incident: Errors in a.", "Paused", ""},
	} {
		view := newPortal(t, c.changes...).view()
		banner := view.Banner()
		equal(t, "summary and badge", []string{view.Summary, banner.BadgeText}, []string{c.summary, c.badge})
		if !strings.HasPrefix(banner.Message, c.message) {
			t.Errorf("message = %q, want it to begin with %q", banner.Message, c.message)
		}
	}
}

func TestAMildIncidentHidesNoOutage(t *testing.T) {
	outage := status.DeclareDegradation{Component: "api", Impact: status.MajorOutage, Reason: text("Down.")}
	api := newPortal(t, outage, openIncident("a", incident.Minor, "api")).view().Components["api"]
	equal(t, "api", status.Trouble{Impact: api.Impact, Problem: api.Message}, status.Trouble{Impact: status.MajorOutage, Problem: "Down."})
}
