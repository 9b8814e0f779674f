package views

import (
	"slices"
	"strconv"
	"strings"

	"github.com/statusportal/portal/domain/incident"
	"github.com/statusportal/portal/domain/status"
)

// A TimelinePage is as many of an incident's updates as its permanent page shows at once.
type TimelinePage struct {
	Incident *incident.Incident
	// Number counts from 1, which has the newest updates.
	Number   int
	Updates  []incident.Update
	HasOlder bool
}

func (p TimelinePage) route(number int) string {
	if number == 1 {
		return IncidentRoute(p.Incident.ID)
	}
	return IncidentRoute(p.Incident.ID) + "?page=" + strconv.Itoa(number)
}

// split sets a postmortem apart from the updates.
func (p TimelinePage) split() (postmortems, others []incident.Update) {
	for _, update := range p.Updates {
		if update.Status == incident.Postmortem {
			postmortems = append(postmortems, update)
		} else {
			others = append(others, update)
		}
	}
	return postmortems, others
}

// description is the latest word, for a link's preview and for screen readers.
func (p TimelinePage) description() string {
	const length = 200
	stage := StageName(p.Incident.Status)
	if len(p.Incident.Updates) == 0 {
		return stage
	}
	words := p.Incident.Updates[0].Message.Text().Shorten(length).Or("")
	return strings.Join(slices.Concat([]string{stage + "."}, strings.Fields(words)), " ")
}

// everAffected also names the components that have recovered along the way.
func (p TimelinePage) everAffected(catalog *status.Catalog) string {
	const most = 30
	ids := slices.Clone(p.Incident.Components)
	for _, update := range p.Incident.Updates {
		ids = append(ids, update.Components...)
	}
	slices.Sort(ids)
	return affectedLabels(catalog, slices.Compact(ids), most)
}
