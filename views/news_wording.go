package views

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/statusportal/portal/domain/incident"
	"github.com/statusportal/portal/domain/status"
)

// The public routes that pages link to.
const (
	FeedRoute         = "/feed.atom"
	pastRoute         = "/history"
	calendarFileRoute = "/maintenance.ics"
)

// IncidentRoute returns the route of the permanent page of an incident or of maintenance.
func IncidentRoute(id string) string { return "/incidents/" + id }

// UpdateAnchor returns the id of an update's element.
func UpdateAnchor(update incident.Update) string { return "update-" + update.ID }

// PublicTitle returns the title, or a neutral one if redaction left nothing readable.
func PublicTitle(one *incident.Incident) string {
	neutral := "Service disruption"
	if one.Kind == incident.Maintenance {
		neutral = "Maintenance"
	}
	return one.Title.Shorten(incident.MaxTitleLength).Or(neutral)
}

// StageName returns a status as visitors read it, such as "In progress".
func StageName(stage incident.Status) string {
	if stage == "" {
		return "Update"
	}
	return strings.ToUpper(string(stage[:1])) + strings.ReplaceAll(string(stage[1:]), "_", " ")
}

// harmLook returns how bad an incident is or was.
func harmLook(one *incident.Incident) look {
	switch harm := status.ImpactOf(one.Impact); {
	case one.Kind == incident.Maintenance:
		return stateLook(status.Maintenance)
	case harm == status.NoImpact:
		return look{toneOK, "No impact"}
	default:
		return impactLook(harm)
	}
}

// stageLook returns how far an incident has come.
func stageLook(one *incident.Incident) look {
	switch {
	case one.Status == incident.Postmortem:
		return look{toneOK, StageName(incident.Resolved)}
	case one.Status.IsOpen() || one.Status == incident.Cancelled:
		return look{harmLook(one).tone, StageName(one.Status)}
	default:
		return look{toneOK, StageName(one.Status)}
	}
}

// lasted returns how long it took; empty if it is not over, or never began.
func lasted(one *incident.Incident) string {
	const day = 24 * time.Hour
	switch spent := one.ResolvedAt.Sub(one.StartedAt); {
	case one.Status.IsOpen() || one.Status == incident.Cancelled || spent <= 0:
		return ""
	case spent >= 2*day:
		return countDays(int(spent.Round(day) / day))
	default:
		return formatSpent(spent)
	}
}

// outcomeOf says in a few words where an incident stands: "Resolved after 2 h".
func outcomeOf(one *incident.Incident) string {
	outcome := stageLook(one).label
	if spent := lasted(one); spent != "" {
		outcome += " after " + spent
	}
	if one.Status == incident.Postmortem {
		outcome += ", with a postmortem"
	}
	return outcome
}

// affectedLabels names up to most components. One that the catalog no longer has is left out.
func affectedLabels(catalog *status.Catalog, ids []string, most int) string {
	var labels []string
	for _, component := range catalog.Components {
		if slices.Contains(ids, component.ID) {
			labels = append(labels, component.Label)
		}
	}
	switch {
	case len(labels) > 2 && len(labels) == len(catalog.Components):
		return "All components"
	case len(labels) > most:
		return strings.Join(labels[:most-1], ", ") + " and " + strconv.Itoa(len(labels)-most+1) + " more"
	default:
		return strings.Join(labels, ", ")
	}
}

// countOf returns "1 update" or "2 updates".
func countOf(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return strconv.Itoa(count) + " " + noun
}

// Plan says when maintenance is to be, for readers who get no page around it.
func (s *Site) Plan(maintenance *incident.Incident) string {
	until := "further notice"
	if !maintenance.ScheduledUntil.IsZero() {
		until = s.format(maintenance.ScheduledUntil)
	}
	return "Planned from " + s.format(maintenance.ScheduledFor) + " until " + until + "."
}
