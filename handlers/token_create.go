package handlers

import (
	"net/http"
	"strconv"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/views"
)

// maxTokenDays is the longest lifetime that the form offers.
const maxTokenDays = 365

func (s *server) createToken(c echo.Context, caller access.Caller) error {
	typed := c.Request().PostForm
	role, err := access.ParseRole(typed.Get("role"))
	if err != nil {
		return s.renderTokens(c, caller, err)
	}
	lifetime, err := tokenLifetime(typed.Get("lifetime"), role)
	if err != nil {
		return s.renderTokens(c, caller, err)
	}
	token, secret, err := s.Auth.CreateToken(c.Request().Context(), caller, typed.Get("name"), role, lifetime)
	if err != nil {
		return s.renderTokens(c, caller, err)
	}
	return s.render(c, http.StatusOK, views.NewTokenPage(s.console(c, caller), token, secret))
}

// tokenLifetime reads a number of days, or [views.NoExpiry], for which it returns zero.
func tokenLifetime(chosen string, role access.Role) (time.Duration, error) {
	if chosen == views.NoExpiry {
		// For the other roles zero means the default, and the token would expire by surprise.
		if role != access.Service {
			return 0, fault.Field("lifetime", "can be unlimited only for a %s token", access.Service)
		}
		return 0, nil
	}
	days, err := strconv.Atoi(chosen)
	if err != nil || days < 1 || days > maxTokenDays {
		return 0, fault.Field("lifetime", "must be 1 to %d days", maxTokenDays)
	}
	return time.Duration(days) * 24 * time.Hour, nil
}
