package handlers

import (
	"github.com/labstack/echo/v4"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/views"
)

func (s *server) removeOperator(c echo.Context, caller access.Caller) error {
	id := c.Request().PostForm.Get("id")
	if err := s.Auth.RemoveUser(c.Request().Context(), caller, id); err != nil {
		return s.renderOperators(c, caller, err)
	}
	if id == caller.ID {
		return s.signOut(c)
	}
	return s.redirectDone(c, views.OperatorsTab, "The operator is removed, and signed out everywhere.")
}
