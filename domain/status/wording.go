package status

import (
	"fmt"
	"slices"
	"strings"

	"github.com/statusportal/portal/domain/incident"
)

// What the public reads when redaction left nothing readable, or no operator has spoken.
const (
	neutralOperational = "Working normally."
	neutralPause       = "This is paused for now."
	neutralMaintenance = "We are carrying out maintenance."
	neutralIncident    = "Service disruption"
)

const (
	// namedInSummary is how many labels a summary spells out.
	namedInSummary = 3
	// excerptLength is how many characters of a lock's reason a component repeats.
	excerptLength = 280
)

func neutralProblem(impact Impact) string {
	return pick(impact.IsOutage(), "This is not working at the moment.", "This may be slower or less reliable than usual.")
}

// summarize says in one sentence what decides the state. Its sentences need no
// agreement, as a label may be singular or plural.
func summarize(catalog *Catalog, view *PublicView) string {
	if view.State == Maintenance {
		return "We are carrying out maintenance, and changes are on hold until it ends."
	}
	if view.ReadOnly() {
		return "We have paused all services, and changes are on hold."
	}

	var paused, troubled, clauses []string
	for _, pause := range view.PausedScopes {
		paused = append(paused, pause.Label)
	}
	incidents := view.incidentByComponent()
	for _, component := range catalog.Components {
		if view.Components[component.ID].Impact != NoImpact && incidents[component.ID] == nil {
			troubled = append(troubled, component.Label)
		}
	}
	if len(paused) > 0 {
		clauses = append(clauses, "have paused "+listLabels(paused))
	}
	if len(troubled) > 0 {
		clauses = append(clauses, "are seeing problems with "+listLabels(troubled))
	}
	if harmful := view.harmfulIncidents(); len(harmful) > 0 {
		clauses = append(clauses, incidentClause(harmful))
	}

	switch {
	case len(clauses) > 0:
		return "We " + strings.Join(clauses, ", and ") + "."
	case view.State == Degraded:
		return "Some of our systems are not working as they should."
	default:
		return "All systems are operational."
	}
}

// incidentClause ends a summary with the title of the worst incident.
func incidentClause(harmful []IncidentView) string {
	title := strings.TrimRight(harmful[0].Title, ".!?。 ")
	switch {
	case len(harmful) > 1:
		return fmt.Sprintf("are working on %d incidents, among them: %s", len(harmful), title)
	case harmful[0].Status == incident.Investigating:
		return "are investigating an incident: " + title
	case harmful[0].Status == incident.Monitoring:
		return "are monitoring a fix: " + title
	default:
		return "are working on an incident: " + title
	}
}

// A labelSet holds each label once, in the order in which they were added.
type labelSet []string

func (s *labelSet) add(label string) {
	if !slices.Contains(*s, label) {
		*s = append(*s, label)
	}
}

func listLabels(labels []string) string {
	if len(labels) > namedInSummary+1 {
		return fmt.Sprintf("%s and %d more", strings.Join(labels[:namedInSummary], ", "), len(labels)-namedInSummary)
	}
	last := len(labels) - 1
	if last == 0 {
		return labels[0]
	}
	return strings.Join(labels[:last], ", ") + " and " + labels[last]
}

func excerpt(text string) string {
	seen := 0
	for i := range text {
		if seen++; seen > excerptLength {
			return text[:i] + "…"
		}
	}
	return text
}
