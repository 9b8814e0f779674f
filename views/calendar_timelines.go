package views

import (
	"slices"

	"github.com/statusportal/portal/domain/incident"
	"github.com/statusportal/portal/domain/status"
)

// calendarTimelines is how many timelines the calendar links to.
const calendarTimelines = 10

// latestTimelines returns those of maintenance that changed last, which are the likeliest to need a correction.
func latestTimelines(situation *status.Situation) []*incident.Incident {
	timelines := slices.DeleteFunc(slices.Clone(situation.Recent), func(one *incident.Incident) bool { return one.Kind != incident.Maintenance })
	slices.SortStableFunc(timelines, func(a, b *incident.Incident) int { return b.UpdatedAt.Compare(a.UpdatedAt) })
	return timelines[:min(len(timelines), calendarTimelines)]
}
