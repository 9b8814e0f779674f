package handlers

import (
	"github.com/labstack/echo/v4"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/views"
)

func (s *server) tokens(c echo.Context, caller access.Caller) error {
	return s.renderTokens(c, caller, nil)
}

func (s *server) renderTokens(c echo.Context, caller access.Caller, refusal error) error {
	tokens, err := s.Auth.Tokens(c.Request().Context(), caller)
	if err != nil {
		return err
	}
	code, form := s.postedForm(c, refusal)
	return s.render(c, code, views.TokensPage(s.console(c, caller), tokens, form))
}
