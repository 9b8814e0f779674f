package views

import (
	"github.com/statusportal/portal/domain/incident"
	"github.com/statusportal/portal/domain/status"
)

// shortChoice is how many components are offered without a search.
const shortChoice = 16

// incidentFields are the controls that the forms of incidents and templates pick from.
type incidentFields struct {
	title, message, status, impact, components field
	startedAt, resolvedAt, at                  field
	pauseScope, pauseEnd                       field
}

func incidentControls() incidentFields {
	return incidentFields{
		title: field{name: "title", label: "Title", subject: "The title"},
		message: field{
			name: "message", label: "What should the public read?", subject: "The message",
			hint: "Markdown works. Secrets, internal hosts and stack traces are taken out before anything is stored.",
		},
		status:     field{name: "status", label: "Status", subject: "The status"},
		impact:     field{name: "impact", label: "Impact", subject: "The impact"},
		components: field{name: "components", label: "Affected components", subject: "Each component"},
		startedAt:  field{name: "startedAt", label: "Started at", subject: "The start"},
		resolvedAt: field{name: "resolvedAt", label: "Ended at", subject: "The end"},
		at:         field{name: "at", label: "Dated", subject: "The time"},
		pauseScope: field{name: "pause.scope", label: "What should be paused?", subject: "The scope", hint: "Its writes are refused and its jobs wait."},
		pauseEnd:   field{name: "pause.expiresAt", label: "The pause ends at", subject: "The end of the pause"},
	}
}

func (f incidentFields) all() []field {
	return []field{f.title, f.message, f.status, f.impact, f.components, f.startedAt, f.resolvedAt, f.at, f.pauseScope, f.pauseEnd}
}

func stageOptions() []option {
	var options []option
	for _, stage := range []incident.Status{incident.Investigating, incident.Identified, incident.Monitoring, incident.Resolved} {
		options = append(options, option{string(stage), StageName(stage)})
	}
	return options
}

func harmOptions() []option {
	var options []option
	for _, impact := range []incident.Impact{incident.Minor, incident.Major, incident.Critical, incident.NoImpact} {
		options = append(options, option{string(impact), incidentImpactLook(impact).label})
	}
	return options
}

func backDateOptions() []option {
	return []option{{"", "Now"}, {"-15m", "15 min ago"}, {"-30m", "30 min ago"}, {"-1h", "1 hour ago"}, {AtExactTime, "Pick a time"}}
}

func retimeOptions() []option { return []option{{"", "As it is"}, {AtExactTime, "Pick a time"}} }

// affectable also offers the components that a form opened with and the catalog no longer has.
// A long list has the ticked ones first, and names each one's group.
func affectable(draft Draft) []option {
	options := componentOptions(draft.Catalog)
	if len(options) <= shortChoice && hasDistinctLabels(draft.Catalog) {
		for i, component := range draft.Catalog.Components {
			options[i].label = component.Label
		}
	}
	for _, id := range draft.Values[WasPrefix+"components"] {
		if _, known := draft.Catalog.Component(id); !known {
			options = append(options, option{id, id})
		}
	}
	if len(options) <= shortChoice {
		return options
	}
	var ticked, others []option
	for _, choice := range options {
		if draft.holds("components", choice.value) {
			ticked = append(ticked, choice)
		} else {
			others = append(others, choice)
		}
	}
	return append(ticked, others...)
}

func hasDistinctLabels(catalog *status.Catalog) bool {
	labels := make(map[string]bool)
	for _, component := range catalog.Components {
		labels[component.Label] = true
	}
	return len(labels) == len(catalog.Components)
}
