package views

import (
	"net/url"

	"github.com/statusportal/portal/domain/incident"
	"github.com/statusportal/portal/domain/status"
)

const (
	// TemplatesRoute lists the templates of incidents.
	TemplatesRoute = "/console/incident-templates"

	templateFormRoute = TemplatesRoute + "/edit"
	newIncidentRoute  = "/console/incidents/new"
)

// How many characters the console shows of an update and of a template, and how many components it names.
const (
	deskMessageLength     = 4000
	templateExcerptLength = 300
	deskComponents        = 8
)

// IncidentDesk returns the route of an incident's page in the console.
func IncidentDesk(id string) Tab { return IncidentsTab + "/" + Tab(url.PathEscape(id)) }

// deskRoute returns the route of a form about an incident, such as "resolve".
func deskRoute(id, form string) string { return string(IncidentDesk(id)) + "/" + form }

func correctionRoute(id, updateID string) string {
	return deskRoute(id, "updates/"+url.PathEscape(updateID)+"/correct")
}

// An IncidentList is one page of the console's incidents. The first also has the open ones.
type IncidentList struct {
	Situation *status.Situation
	Past      []*incident.Incident
	IsFirst   bool
	// Older is the id before which the next page starts; empty if there is none.
	Older string
	// IsPartial reports that only the recent ones could be read.
	IsPartial bool
}

// pausesBeside returns the pauses in force, to be lifted without leaving an incident's page.
func pausesBeside(situation *status.Situation, one *incident.Incident) []cause {
	pauses := make([]cause, len(situation.Public.PausedScopes))
	for i, shown := range situation.Public.PausedScopes {
		pauses[i] = pauseCause(situation, shown)
		pauses[i].liftRoute = deskRoute(one.ID, "resume")
	}
	return pauses
}

func incidentImpactLook(impact incident.Impact) look {
	return harmLook(&incident.Incident{Impact: impact})
}
