// Package archive serves the permanent pages of incidents, and the history by
// month, as ready bytes from a bounded cache.
package archive

import (
	"bytes"
	"context"
	"fmt"
	"time"

	"github.com/a-h/templ"
	"golang.org/x/sync/singleflight"

	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/domain/incident"
	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/snapshot"
	"github.com/statusportal/portal/views"
)

const (
	pageBytes = 32 << 20
	// emptyBytes is for months in which nothing happened. Anyone can ask for
	// thousands of those, so they push out only each other.
	emptyBytes = 1 << 20

	// queries is how many of the database's connections visitors get. The rest stay the operators'.
	queries = 2
	// patience is how long a visitor waits for one of them.
	patience = 2 * time.Second
)

// A Source reads what is no longer in memory.
type Source interface {
	// Incident fails with [fault.NotFound] only if the database says so.
	Incident(ctx context.Context, id string) (*incident.Incident, error)
	// IncidentPeriod need not read the updates.
	IncidentPeriod(ctx context.Context, query incident.PeriodQuery) (incident.Period, error)
}

// An Archive renders each page once for as long as it stays true. It is safe for concurrent use.
type Archive struct {
	source       Source
	pages, empty *cache
	rendering    singleflight.Group
	// turns holds a token for each query that is running.
	turns chan struct{}
}

// New returns an Archive that has no page yet.
func New(source Source) *Archive {
	return &Archive{source: source, pages: newCache(pageBytes), empty: newCache(emptyBytes), turns: make(chan struct{}, queries)}
}

// An address names a page: of an incident, or else of a month.
type address struct {
	id    string
	month int64
	page  int
}

// A version is all that a page was made from. The page is true while that is the same.
type version struct {
	site    *views.Site
	catalog *status.Catalog
	// recent is the incident, if it is in memory. Otherwise revision is that of all incidents.
	recent   *incident.Incident
	revision int64
}

func (a *Archive) cached(at address, current version) *snapshot.Resource {
	if page := a.pages.get(at, current); page != nil {
		return page
	}
	return a.empty.get(at, current)
}

// A composer gathers what a page shows, and says where to keep it.
type composer func(context.Context) (templ.Component, *cache, error)

// render makes a page once for all who ask for it meanwhile.
func (a *Archive) render(ctx context.Context, at address, current version, compose composer) (*snapshot.Resource, error) {
	flight := fmt.Sprintf("%v %p %p %p %d", at, current.site, current.catalog, current.recent, current.revision)
	page, err, _ := a.rendering.Do(flight, func() (any, error) {
		if page := a.cached(at, current); page != nil {
			return page, nil
		}
		// The others still want the page if the first to ask leaves.
		ctx := context.WithoutCancel(ctx)
		component, shelf, err := compose(ctx)
		if err != nil {
			return nil, err
		}
		var html bytes.Buffer
		if err := component.Render(ctx, &html); err != nil {
			return nil, err
		}
		page := snapshot.NewPage(current.site, html.Bytes())
		shelf.put(at, current, page)
		return page, nil
	})
	if err != nil {
		return nil, err
	}
	return page.(*snapshot.Resource), nil
}

// inTurn runs a query once it is its turn.
func inTurn[T any](a *Archive, query func() (T, error)) (none T, _ error) {
	select {
	case a.turns <- struct{}{}:
		defer func() { <-a.turns }()
		return query()
	case <-time.After(patience):
		return none, &fault.Error{Code: fault.Unavailable, Message: "The history is busy. Try again shortly.", RetryAfter: patience}
	}
}

func errNoPage() error { return fault.New(fault.NotFound, "There is no page with that number.") }
