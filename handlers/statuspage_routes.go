package handlers

import (
	"github.com/labstack/echo/v4"

	"github.com/statusportal/portal/internal/snapshot"
	"github.com/statusportal/portal/internal/statuspage"
)

func (s *server) statuspageRoutes() []route {
	var routes []route
	for _, endpoint := range statuspage.Endpoints() {
		path, format := endpoint.Path(), snapshot.Format{ContentType: statuspage.ContentType, Render: endpoint.Render}
		routes = append(routes, s.getFromAnywhere(path, func(c echo.Context) error { return s.serveDerived(c, path, format) }))
	}
	return routes
}
