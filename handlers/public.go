package handlers

import (
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/snapshot"
	"github.com/statusportal/portal/static"
)

func (s *server) publicStatus(c echo.Context) error {
	return s.serveCurrent(c, func(current *snapshot.Snapshot) (*snapshot.Resource, error) { return current.Status, nil })
}

func (s *server) banner(c echo.Context) error {
	return s.serveCurrent(c, func(current *snapshot.Snapshot) (*snapshot.Resource, error) { return current.Banner, nil })
}

func (s *server) page(c echo.Context) error { return s.serveCurrent(c, (*snapshot.Snapshot).Page) }

func (s *server) serveDerived(c echo.Context, name string, format snapshot.Format) error {
	return s.serveCurrent(c, func(current *snapshot.Snapshot) (*snapshot.Resource, error) { return current.Derive(name, format) })
}

// serveCurrent sends a part of the current snapshot: no query, and one rendering for each change.
func (s *server) serveCurrent(c echo.Context, part func(*snapshot.Snapshot) (*snapshot.Resource, error)) error {
	current, err := s.snapshot()
	if err != nil {
		return err
	}
	resource, err := part(current)
	if err != nil {
		return err
	}
	c.Response().Header()[status.StateHeader] = current.StateHeader
	resource.ServeHTTP(c.Response(), c.Request())
	return nil
}

func (s *server) snapshot() (*snapshot.Snapshot, error) {
	if current := s.Snapshots.Current(); current != nil {
		return current, nil
	}
	return nil, &fault.Error{Code: fault.Unavailable, Message: "The status is not known yet.", RetryAfter: 5 * time.Second}
}

func (s *server) stampState(header http.Header) {
	if current := s.Snapshots.Current(); current != nil {
		header[status.StateHeader] = current.StateHeader
	}
}

func (s *server) assetRoutes() []route {
	serve := func(path string, file static.File) route {
		return get(path, echo.WrapHandler(snapshot.NewAsset(file.Content, file.MediaType, file.Version)))
	}
	var routes []route
	for name, file := range static.Files() {
		routes = append(routes, serve("/static/"+name, file))
	}
	if s.Site.Logo != nil {
		routes = append(routes, serve("/logo", *s.Site.Logo))
	}
	return routes
}
