package views

import (
	"slices"

	"github.com/statusportal/portal/domain/incident"
	"github.com/statusportal/portal/domain/markdown"
	"github.com/statusportal/portal/domain/status"
)

// How much of the incidents the status page shows, so that it stays small in the worst hour.
const (
	// leadingIncidents come with their timeline, and listedIncidents more with their title.
	leadingIncidents, listedIncidents = 3, 15
	updatesPerLead                    = 3
	// The lengths of the latest update and of those before it, in characters.
	latestLength, earlierLength = 700, 200
	pastIncidents               = 5
)

// News is what the status page says of incidents, with its Markdown rendered. It is never modified.
type News struct {
	leads        []lead
	listed, past []*incident.Incident
	// unlisted counts the open incidents that there was no room for.
	unlisted int
}

// A lead is an open incident with its latest updates.
type lead struct {
	*incident.Incident

	updates []shownUpdate
}

// A shownUpdate is an update with its message as safe HTML.
type shownUpdate struct {
	incident.Update

	html  string
	isCut bool
}

// NewNews picks the news of a situation. It renders only the incidents that last, which may be nil, does not have.
func NewNews(situation *status.Situation, last *News) *News {
	news, open := new(News), make(map[string]*incident.Incident)
	for _, one := range situation.Recent {
		switch {
		case one.Kind != incident.Unplanned:
		case one.Status.IsOpen():
			open[one.ID] = one
		case len(news.past) < pastIncidents:
			news.past = append(news.past, one)
		}
	}
	for _, brief := range situation.Public.Incidents {
		switch one := open[brief.ID]; {
		case one == nil || len(news.listed) == listedIncidents:
			news.unlisted++
		case len(news.leads) < leadingIncidents:
			news.leads = append(news.leads, last.leadOf(one))
		default:
			news.listed = append(news.listed, one)
		}
	}
	return news
}

func (n *News) leadOf(open *incident.Incident) lead {
	if n != nil {
		if i := slices.IndexFunc(n.leads, func(known lead) bool { return known.Incident == open }); i >= 0 {
			return n.leads[i]
		}
	}
	rendered, length := lead{Incident: open}, latestLength
	for _, update := range open.Updates[:min(len(open.Updates), updatesPerLead)] {
		html, isCut := markdown.Excerpt(update.Message, length)
		rendered.updates, length = append(rendered.updates, shownUpdate{update, html, isCut}), earlierLength
	}
	return rendered
}
