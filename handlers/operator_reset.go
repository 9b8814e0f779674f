package handlers

import (
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/views"
)

func (s *server) resetOperator(c echo.Context, caller access.Caller) error {
	ctx, id := c.Request().Context(), c.Request().PostForm.Get("id")
	// The address is read first, so that nothing can fail between making the link and showing it.
	users, err := s.Auth.Users(ctx, caller)
	if err != nil {
		return err
	}
	i := slices.IndexFunc(users, func(user access.User) bool { return user.ID == id })
	if i < 0 {
		return s.renderOperators(c, caller, fault.New(fault.NotFound, "There is no such operator."))
	}
	secret, err := s.Auth.ResetLink(ctx, caller, id)
	if err != nil {
		return s.renderOperators(c, caller, err)
	}
	return s.render(c, http.StatusOK, views.ResetPage(s.console(c, caller), s.enrolmentLink(users[i].Email, secret)))
}
