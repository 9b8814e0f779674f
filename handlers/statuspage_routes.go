package handlers

import (
	"github.com/labstack/echo/v4"

	"github.com/statusportal/portal/internal/snapshot"
	"github.com/statusportal/portal/internal/statuspage"
)

// statuspageRoutes speak formats that others defined: Statuspage's API, and OpenAPI.
func (s *server) statuspageRoutes() []route {
	routes := []route{s.openAPIRoute()}
	for _, endpoint := range statuspage.Endpoints() {
		path, format := endpoint.Path(), snapshot.Format{ContentType: statuspage.ContentType, Render: endpoint.Render}
		routes = append(routes, s.getFromAnywhere(path, func(c echo.Context) error { return s.serveDerived(c, path, format) }))
	}
	return routes
}
