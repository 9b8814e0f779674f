package handlers

import (
	"github.com/labstack/echo/v4"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/views"
)

func (s *server) revokeToken(c echo.Context, caller access.Caller) error {
	if err := s.Auth.RevokeToken(c.Request().Context(), caller, c.Request().PostForm.Get("id")); err != nil {
		return s.renderTokens(c, caller, err)
	}
	return s.redirectDone(c, views.TokensTab, "The token is revoked.")
}
