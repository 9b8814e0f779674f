package handlers

import (
	"github.com/labstack/echo/v4"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/internal/auth"
	"github.com/statusportal/portal/views"
)

func (s *server) account(c echo.Context, caller access.Caller) error {
	return s.renderAccount(c, caller, nil)
}

func (s *server) renderAccount(c echo.Context, caller access.Caller, refusal error) error {
	user, err := s.Auth.Self(c.Request().Context(), caller)
	if err != nil {
		return err
	}
	code, form := s.postedForm(c, refusal)
	return s.render(c, code, views.AccountPage(s.console(c, caller), user, auth.MinPasswordLength, form))
}
