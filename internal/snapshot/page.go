package snapshot

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/domain/uptime"
	"github.com/statusportal/portal/views"
)

// pageLifetime is how soon the uptime on the page follows the clock.
const pageLifetime = time.Minute

// A page is the status page as of a time.
type page struct {
	asOf     time.Time
	resource func() (*Resource, error)
}

// Page returns the status page.
func (s *Snapshot) Page() (*Resource, error) { return s.page.resource() }

// A press renders one catalog's pages, each from what it can keep of the last.
type press struct {
	catalog *status.Catalog

	mu      sync.Mutex
	history *uptime.Summary
	news    *views.News
	rows    views.Rows
	length  int
}

// renew returns kept, which may be nil, or a new page if that is too old for the situation.
func (p *press) renew(kept *page, site *views.Site, situation *status.Situation, past uptime.Ledger) *page {
	now := situation.Public.GeneratedAt
	if kept != nil && now.Sub(kept.asOf).Abs() < pageLifetime {
		return kept
	}
	return &page{asOf: now, resource: sync.OnceValues(func() (*Resource, error) { return p.render(site, situation, past) })}
}

func (p *press) render(site *views.Site, situation *status.Situation, past uptime.Ledger) (*Resource, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.history = past.Summarize(p.history, p.catalog, situation.Public.GeneratedAt, site.Zone)
	p.news = views.NewNews(situation, p.news)

	// The page is about as long as the last, which may be megabytes.
	html := bytes.NewBuffer(make([]byte, 0, p.length+p.length/16))
	if err := views.PublicPage(site, p.catalog, situation.Public, p.history, p.news, &p.rows).Render(context.Background(), html); err != nil {
		return nil, fmt.Errorf("render the page: %w", err)
	}
	p.length = html.Len()
	return pageResource(site, cacheThroughErrors, html.Bytes()), nil
}

// NewPage prepares the HTML of a page whose route can also answer 404 or 503.
func NewPage(site *views.Site, html []byte) *Resource { return pageResource(site, cacheBriefly, html) }

func pageResource(site *views.Site, cache string, html []byte) *Resource {
	header := http.Header{
		"Content-Type":            {"text/html; charset=utf-8"},
		"Cache-Control":           {cache},
		"Content-Security-Policy": {site.ContentSecurityPolicy()},
		"Referrer-Policy":         {"same-origin"},
	}
	return newResource(http.StatusOK, weakETag(html), header, html)
}
