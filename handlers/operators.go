package handlers

import (
	"github.com/labstack/echo/v4"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/views"
)

func (s *server) operators(c echo.Context, caller access.Caller) error {
	return s.renderOperators(c, caller, nil)
}

func (s *server) renderOperators(c echo.Context, caller access.Caller, refusal error) error {
	users, err := s.Auth.Users(c.Request().Context(), caller)
	if err != nil {
		return err
	}
	invitations, err := s.Auth.Invitations(c.Request().Context(), caller)
	if err != nil {
		return err
	}
	code, form := s.postedForm(c, refusal)
	return s.render(c, code, views.OperatorsPage(s.console(c, caller), users, invitations, form))
}
