package handlers

import (
	"errors"
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/internal/auth"
	"github.com/statusportal/portal/views"
)

func (s *server) renewRecoveryCodes(c echo.Context, caller access.Caller) error {
	// A field's name is also its id, and the page's other form has the plain names.
	typed := c.Request().PostForm
	proof := auth.Proof{Password: typed.Get("renewPassword"), Code: typed.Get("renewCode")}
	codes, err := s.Auth.RenewRecoveryCodes(c.Request().Context(), caller, proof)
	if refusal, ok := errors.AsType[*fault.Error](err); ok && refusal.Field == "password" {
		err = fault.Field("renewPassword", "%s", refusal.Message)
	}
	if err != nil {
		return s.renderAccount(c, caller, err)
	}
	return s.render(c, http.StatusOK, views.NewRecoveryCodesPage(s.console(c, caller), codes))
}
