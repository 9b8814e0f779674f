package statuspage

import (
	"slices"

	"github.com/statusportal/portal/domain/incident"
	"github.com/statusportal/portal/domain/status"
)

// A level is how the whole page is doing.
type level int

// The levels, from the mildest.
const (
	allOperational level = iota
	someInMaintenance
	someDegraded
	allDegraded
	minorOutage
	partialSystemOutage
	majorSystemOutage
)

var rollUps = [...]rollUp{
	allOperational:      {incident.NoImpact, "All Systems Operational"},
	someInMaintenance:   {incident.MaintenanceImpact, "Service Under Maintenance"},
	someDegraded:        {incident.Minor, "Partially Degraded Service"},
	allDegraded:         {incident.Minor, "Degraded System Service"},
	minorOutage:         {incident.Minor, "Minor Service Outage"},
	partialSystemOutage: {incident.Major, "Partial System Outage"},
	majorSystemOutage:   {incident.Critical, "Major System Outage"},
}

// levels holds the page's level when its worst components are some, or all, of them.
var levels = map[condition]struct{ some, all level }{
	operational:         {allOperational, allOperational},
	underMaintenance:    {someInMaintenance, someInMaintenance},
	degradedPerformance: {someDegraded, allDegraded},
	partialOutage:       {minorOutage, partialSystemOutage},
	majorOutage:         {partialSystemOutage, majorSystemOutage},
}

var impactLevels = map[incident.Impact]level{
	incident.Minor: minorOutage, incident.Major: partialSystemOutage, incident.Critical: majorSystemOutage,
}

// rollUp follows the components, and also what shows on none of them.
func (r *renderer) rollUp() rollUp {
	view := r.situation.Public
	worst := max(r.levelOfComponents(), levels[conditionIn(view.State, operational)].some)
	if _, allPaused := view.Pause(status.AllScope); allPaused && view.State != status.Maintenance {
		worst = max(worst, levels[partialOutage].all)
	}
	for _, found := range r.situation.Recent {
		if found.Kind == incident.Unplanned && found.Status.IsOpen() && !slices.ContainsFunc(found.Components, r.isListed) {
			worst = max(worst, impactLevels[found.Impact])
		}
	}
	return rollUps[worst]
}

func (r *renderer) levelOfComponents() level {
	worst := operational
	for _, shown := range r.components {
		worst = worse(worst, shown.Status)
	}
	if slices.ContainsFunc(r.components, func(shown component) bool { return shown.Status != worst }) {
		return levels[worst].some
	}
	return levels[worst].all
}

func (r *renderer) isListed(id string) bool {
	_, listed := r.places[id]
	return listed
}
