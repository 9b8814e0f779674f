package archive

import (
	"context"
	"slices"

	"github.com/a-h/templ"

	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/domain/incident"
	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/snapshot"
	"github.com/statusportal/portal/views"
)

// timelineBytes is how much Markdown one page takes. An update is never split, so it may have more.
const timelineBytes = 256 << 10

// Incident returns a page of an incident's or of maintenance's timeline. Pages count from 1.
func (a *Archive) Incident(ctx context.Context, site *views.Site, situation *status.Situation, id string, page int) (*snapshot.Resource, error) {
	id = status.NormalizeID(id)
	at, current := address{id: id, page: page}, version{site: site, catalog: situation.Catalog}
	if i := slices.IndexFunc(situation.Recent, func(one *incident.Incident) bool { return one.ID == id }); i >= 0 {
		current.recent = situation.Recent[i]
	} else {
		current.revision = situation.Facts.IncidentRevision
	}
	if ready := a.cached(at, current); ready != nil {
		return ready, nil
	}
	if !incident.IsID(id) {
		return nil, fault.New(fault.NotFound, "There is no incident with that id.")
	}
	return a.renderIncident(ctx, at, current)
}

func (a *Archive) renderIncident(ctx context.Context, at address, current version) (*snapshot.Resource, error) {
	return a.render(ctx, at, current, func(ctx context.Context) (_ templ.Component, _ *cache, err error) {
		one := current.recent
		if one == nil {
			if one, err = inTurn(a, func() (*incident.Incident, error) { return a.source.Incident(ctx, at.id) }); err != nil {
				return nil, nil, err
			}
		}
		pages := paginate(one.Updates)
		if at.page > len(pages) {
			return nil, nil, errNoPage()
		}
		page := views.TimelinePage{Incident: one, Number: at.page, Updates: pages[at.page-1], HasOlder: at.page < len(pages)}
		return views.PermanentPage(current.site, current.catalog, page), a.pages, nil
	})
}

// paginate returns at least one page.
func paginate(updates []incident.Update) (pages [][]incident.Update) {
	start, size := 0, 0
	for i, update := range updates {
		length := len(update.Message.String())
		if size += length; size > timelineBytes && i > start {
			pages, start, size = append(pages, updates[start:i]), i, length
		}
	}
	return append(pages, updates[start:])
}
