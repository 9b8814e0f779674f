package statuspage

import (
	"slices"

	"github.com/statusportal/portal/domain/incident"
	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/plainjson"
	"github.com/statusportal/portal/views"
)

// ContentType is that of every answer.
const ContentType = "application/json; charset=utf-8"

// An Endpoint is one of the API's eight answers.
type Endpoint struct {
	name string

	hasComponents, hasStatus bool
	// incidents and maintenances pick what is listed; nil for no such list.
	incidents, maintenances func(incident.Status) bool
}

// Endpoints returns them all.
func Endpoints() []Endpoint {
	all := func(incident.Status) bool { return true }
	open := incident.Status.IsOpen
	upcoming := func(s incident.Status) bool { return s == incident.Scheduled }
	active := func(s incident.Status) bool { return open(s) && !upcoming(s) }
	return []Endpoint{
		{name: "summary.json", hasComponents: true, hasStatus: true, incidents: open, maintenances: open},
		{name: "status.json", hasStatus: true},
		{name: "components.json", hasComponents: true},
		{name: "incidents.json", incidents: all},
		{name: "incidents/unresolved.json", incidents: open},
		{name: "scheduled-maintenances.json", maintenances: all},
		{name: "scheduled-maintenances/upcoming.json", maintenances: upcoming},
		{name: "scheduled-maintenances/active.json", maintenances: active},
	}
}

// Path returns the endpoint's route.
func (e Endpoint) Path() string { return prefix + e.name }

// Render returns the endpoint's answer. It does not depend on the clock.
func (e Endpoint) Render(site *views.Site, situation *status.Situation) ([]byte, error) {
	r := newRenderer(site, situation)
	answer := document{
		Page:         r.page(),
		Incidents:    r.events(incident.Unplanned, e.incidents),
		Maintenances: r.events(incident.Maintenance, e.maintenances),
	}
	if e.hasComponents {
		answer.Components = r.components
	}
	if e.hasStatus {
		answer.Status = new(r.rollUp())
	}
	return plainjson.Marshal(answer)
}

// events lists the newest first. Only a list that has closed ones is cut, so
// that nothing open is ever missing from the others.
func (r *renderer) events(kind incident.Kind, wanted func(incident.Status) bool) []event {
	if wanted == nil {
		return nil
	}
	picked := slices.DeleteFunc(slices.Clone(r.situation.Recent), func(found *incident.Incident) bool {
		return found.Kind != kind || !wanted(found.Status)
	})
	if wanted(incident.Resolved) {
		picked = picked[:min(len(picked), incident.RecentLength)]
	}
	events := make([]event, len(picked))
	for i, found := range picked {
		events[i] = r.event(found)
	}
	return events
}
