// Package snapshot renders and compresses each status once, so that a public
// request is a pointer load and a write.
package snapshot

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/domain/uptime"
	"github.com/statusportal/portal/internal/plainjson"
	"github.com/statusportal/portal/views"
)

// A Snapshot is every public answer for one situation. It is never modified.
type Snapshot struct {
	Situation *status.Situation
	// StateHeader is the value of [status.StateHeader].
	StateHeader []string

	// Gate judges applications' requests and jobs.
	Gate *status.Gate

	// Health sums the dependencies up.
	Health status.DependencyState

	Status, Banner, Page *Resource

	derived *derived
	// site, news and renderedAt are those of Page.
	news       *views.News
	site       *views.Site
	renderedAt time.Time
}

// pageLifetime is how soon the uptime on the page follows the clock.
const pageLifetime = time.Minute

// build makes the snapshot of a situation. The page of last, which may be nil,
// is kept if only the clock has moved, and not by much.
func build(site *views.Site, situation *status.Situation, past uptime.Ledger, last *Snapshot) (*Snapshot, error) {
	view := situation.Public
	timeless := *view
	timeless.GeneratedAt, timeless.RetryAfterSeconds = time.Time{}, nil

	next := &Snapshot{Situation: situation, StateHeader: []string{string(view.State)}, Health: situation.Health(), site: site}
	next.Gate = status.NewGate(view, situation.Catalog.Routes())
	header := jsonHeader(cacheBriefly)
	if view.HTTPStatusCode != http.StatusOK {
		header.Set("Retry-After", strconv.Itoa(*view.RetryAfterSeconds))
	}
	var err error
	if next.Status, err = jsonResource(view.HTTPStatusCode, header, view, &timeless); err != nil {
		return nil, err
	}
	if next.Banner, err = jsonResource(http.StatusOK, jsonHeader(cacheThroughErrors), view.Banner(), timeless.Banner()); err != nil {
		return nil, err
	}

	// Incidents that were read again may say more at the same revision, as those on disk are abridged.
	isSame := last != nil && next.showsSameAs(last) && slices.Equal(situation.Recent, last.Situation.Recent)
	switch {
	case isSame:
		next.derived, next.news = last.derived, last.news
	case last != nil:
		next.derived, next.news = new(derived), views.NewNews(situation, last.news)
	default:
		next.derived, next.news = new(derived), views.NewNews(situation, nil)
	}
	if isSame && view.GeneratedAt.Sub(last.renderedAt).Abs() < pageLifetime {
		next.Page, next.renderedAt = last.Page, last.renderedAt
		return next, nil
	}
	next.renderedAt = view.GeneratedAt
	var page bytes.Buffer
	if last != nil {
		// The page is about as long as the last, which may be megabytes.
		page.Grow(len(last.Page.plain.body) + bytes.MinRead)
	}
	history := past.Summarize(situation.Catalog, view.GeneratedAt, site.Zone)
	if err := views.PublicPage(site, situation.Catalog, view, history, next.news).Render(context.Background(), &page); err != nil {
		return nil, fmt.Errorf("render the page: %w", err)
	}
	next.Page = pageResource(site, cacheThroughErrors, page.Bytes())
	return next, nil
}

// showsSameAs reports whether the public sees the same, the clock and the countdown aside.
func (s *Snapshot) showsSameAs(other *Snapshot) bool {
	return s.Status.etag == other.Status.etag && s.site == other.site && s.Situation.Catalog == other.Situation.Catalog
}

// jsonResource takes its ETag from timeless, which is value without what the clock changes.
func jsonResource(code int, header http.Header, value, timeless any) (*Resource, error) {
	body, err := plainjson.Marshal(value)
	if err != nil {
		return nil, err
	}
	content, err := plainjson.Marshal(timeless)
	if err != nil {
		return nil, err
	}
	return newResource(code, weakETag(content), header, append(body, '\n')), nil
}

func jsonHeader(cache string) http.Header {
	return http.Header{"Content-Type": {"application/json"}, "Cache-Control": {cache}}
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
