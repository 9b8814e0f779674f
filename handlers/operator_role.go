package handlers

import (
	"github.com/labstack/echo/v4"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/views"
)

func (s *server) setRole(c echo.Context, caller access.Caller) error {
	typed := c.Request().PostForm
	if err := s.Auth.SetRole(c.Request().Context(), caller, typed.Get("id"), access.Role(typed.Get("newRole"))); err != nil {
		return s.renderOperators(c, caller, err)
	}
	if typed.Get("id") == caller.ID {
		// The list of operators may now be closed to the caller.
		return s.redirectDone(c, views.AccountTab, "Your role is saved.")
	}
	return s.redirectDone(c, views.OperatorsTab, "The role is saved, and applies at once.")
}
