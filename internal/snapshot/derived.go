package snapshot

import (
	"net/http"
	"sync"

	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/views"
)

// A Format is a public answer that is rendered on the first request after a change.
type Format struct {
	ContentType string
	// Render must not depend on the clock, as its result lasts until the next change.
	Render func(*views.Site, *status.Situation) ([]byte, error)
}

// derived holds, by name, a func() (*Resource, error) that renders once.
type derived = sync.Map

// Derive returns the snapshot in a format. Each name must always go with the
// same format, and must come from a bounded set, never straight from a visitor.
func (s *Snapshot) Derive(name string, format Format) (*Resource, error) {
	render, ok := s.derived.Load(name)
	if !ok {
		render, _ = s.derived.LoadOrStore(name, sync.OnceValues(func() (*Resource, error) { return s.render(format) }))
	}
	return render.(func() (*Resource, error))()
}

func (s *Snapshot) render(format Format) (*Resource, error) {
	body, err := format.Render(s.site, s.Situation)
	if err != nil {
		return nil, err
	}
	header := http.Header{
		"Content-Type":  {format.ContentType},
		"Cache-Control": {cacheThroughErrors},
		// A browser that opens XML or SVG by itself treats it as a page.
		"Content-Security-Policy": {"default-src 'none'"},
	}
	return newResource(http.StatusOK, weakETag(body), header, body), nil
}
