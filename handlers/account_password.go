package handlers

import (
	"github.com/labstack/echo/v4"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/internal/auth"
	"github.com/statusportal/portal/views"
)

func (s *server) changePassword(c echo.Context, caller access.Caller) error {
	typed := c.Request().PostForm
	if err := checkRepeated(typed, "newPassword"); err != nil {
		return s.renderAccount(c, caller, err)
	}
	proof := auth.Proof{Password: typed.Get("password"), Code: typed.Get("code")}
	secret, err := s.Auth.ChangePassword(c.Request().Context(), caller, proof, typed.Get("newPassword"))
	if err != nil {
		return s.renderAccount(c, caller, err)
	}
	// redirectDone saves the cookie, so it is set only once.
	s.session(c).Values[secretKey] = secret
	return s.redirectDone(c, views.AccountTab, "Your password is changed, and you are signed out everywhere else.")
}
