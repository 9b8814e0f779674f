package handlers

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/views"
)

func (s *server) embed(c echo.Context, caller access.Caller) error {
	state := status.State(c.QueryParam("state"))
	return s.render(c, http.StatusOK, views.EmbedPage(s.console(c, caller), state, s.Config.Catalog.Components))
}
