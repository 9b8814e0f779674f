package archive

import (
	"context"
	"time"

	"github.com/a-h/templ"

	"github.com/statusportal/portal/domain/incident"
	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/snapshot"
	"github.com/statusportal/portal/views"
)

// monthPageLength is how many incidents a page of the history lists.
const monthPageLength = 100

// Month returns a page of the history of a month in the site's zone. Pages count from 1.
func (a *Archive) Month(ctx context.Context, site *views.Site, situation *status.Situation, year int, month time.Month, page int) (*snapshot.Resource, error) {
	query := incident.PeriodQuery{
		From: startOf(year, month, site.Zone), To: startOf(year, month+1, site.Zone),
		Offset: (page - 1) * monthPageLength, Limit: monthPageLength,
	}
	at, current := address{month: query.From.Unix(), page: page}, version{site: site, revision: situation.Facts.IncidentRevision}
	if ready := a.cached(at, current); ready != nil {
		return ready, nil
	}
	return a.render(ctx, at, current, func(ctx context.Context) (templ.Component, *cache, error) {
		period, err := a.period(ctx, situation, query)
		switch {
		case err != nil:
			return nil, nil, err
		case len(period.Incidents) == 0 && page > 1:
			return nil, nil, errNoPage()
		}
		shelf := a.pages
		if period.Total == 0 {
			shelf = a.empty
		}
		shown := views.MonthPage{Period: period, Month: query.From, Number: page, HasOlder: query.Offset+query.Limit < period.Total}
		return views.MonthHistoryPage(site, shown), shelf, nil
	})
}

// period asks the database only for what reaches beyond the recent incidents.
func (a *Archive) period(ctx context.Context, situation *status.Situation, query incident.PeriodQuery) (incident.Period, error) {
	if period, ok := query.Among(situation.Recent); ok {
		return period, nil
	}
	return inTurn(a, func() (incident.Period, error) { return a.source.IncidentPeriod(ctx, query) })
}

// startOf returns the first moment of a month, also where the clocks skip its first midnight.
func startOf(year int, month time.Month, zone *time.Location) time.Time {
	start := time.Date(year, month, 1, 0, 0, 0, 0, zone)
	if start.Day() != 1 {
		_, start = start.ZoneBounds()
	}
	return start
}
