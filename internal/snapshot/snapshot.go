// Package snapshot renders and compresses each status once, so that a public
// request is a pointer load and a write.
//
// A change waits only for the JSON, which the sockets need. The page, the other
// formats and all compression are left to the first request for them.
package snapshot

import (
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/statusportal/portal/domain/status"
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

	Status, Banner *Resource

	site *views.Site
	// page and derived are those of the snapshot before, if only the clock has moved.
	page    *page
	derived *derived
}

// build makes all of a snapshot but its page, given the JSON of its components.
// The one before it, last, may be nil.
func build(site *views.Site, situation *status.Situation, components []byte, last *Snapshot) (next *Snapshot, err error) {
	view := situation.Public
	next = &Snapshot{
		Situation: situation, StateHeader: []string{string(view.State)}, Health: situation.Health(),
		Gate: status.NewGate(view, situation.Catalog.Routes()), site: site, derived: new(derived),
	}
	if next.Status, err = statusResource(view, components); err != nil {
		return nil, err
	}
	if next.Banner, err = bannerResource(view); err != nil {
		return nil, err
	}
	// Incidents that were read again may say more at the same revision, as those on disk are abridged.
	if last != nil && next.showsSameAs(last) && slices.Equal(situation.Recent, last.Situation.Recent) {
		next.page, next.derived = last.page, last.derived
	}
	return next, nil
}

// showsSameAs reports whether the public sees the same, the clock and the countdown aside.
func (s *Snapshot) showsSameAs(other *Snapshot) bool {
	return s.Status.etag == other.Status.etag && s.site == other.site && s.Situation.Catalog == other.Situation.Catalog
}

// update returns the sockets' message, around the status as it is already encoded.
func (s *Snapshot) update(previous status.State) ([]byte, error) {
	update := s.Situation.Public.Update(previous)
	update.Payload.PublicStatus = nil
	return plainjson.MarshalAround(update, "publicStatus", s.Status.plain.body)
}

func statusResource(view *status.PublicView, components []byte) (*Resource, error) {
	rest := *view
	rest.Components = nil
	body, err := plainjson.MarshalAround(rest, "components", components)
	if err != nil {
		return nil, err
	}
	content, err := plainjson.Marshal(timeless(rest))
	if err != nil {
		return nil, err
	}

	header := jsonHeader(cacheBriefly)
	if view.HTTPStatusCode != http.StatusOK {
		header.Set("Retry-After", strconv.Itoa(*view.RetryAfterSeconds))
	}
	return newResource(view.HTTPStatusCode, weakETag(content, components), header, append(body, '\n')), nil
}

func bannerResource(view *status.PublicView) (*Resource, error) {
	body, err := plainjson.Marshal(view.Banner())
	if err != nil {
		return nil, err
	}
	content, err := plainjson.Marshal(timeless(*view).Banner())
	if err != nil {
		return nil, err
	}
	return newResource(http.StatusOK, weakETag(content), jsonHeader(cacheThroughErrors), append(body, '\n')), nil
}

// timeless drops what the clock changes, which must not change an ETag.
func timeless(view status.PublicView) *status.PublicView {
	view.GeneratedAt, view.RetryAfterSeconds = time.Time{}, nil
	return &view
}

func jsonHeader(cache string) http.Header {
	return http.Header{"Content-Type": {"application/json"}, "Cache-Control": {cache}}
}
