package handlers

import (
	"context"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/status"
)

// tokenPatience is less than the proxy recipes wait, so that a database that
// hangs leads to the gate's own refusal and not to a timeout.
const tokenPatience = time.Second

// gateRoute takes every method. Echo's Any knows only the usual ones, whereas
// a path's not-found handler gets whatever has no handler of its own.
func (s *server) gateRoute() route {
	noStore := []string{"no-store"}
	return route{[]string{echo.RouteNotFound}, "/gate", func(c echo.Context) error {
		c.Response().Header()["Cache-Control"] = noStore
		return s.gate(c)
	}}
}

// gate tells a proxy whether the request that it names may reach the application.
func (s *server) gate(c echo.Context) error {
	asked, err := parseGateQuestion(c.Request())
	if err != nil {
		return err
	}
	current := s.Snapshots.Current()
	if current == nil {
		return s.gateWithoutStatus(c, asked)
	}
	c.Response().Header()[status.StateHeader] = current.StateHeader

	allowed, err := current.Gate.Allows(asked.Request)
	// The token may cost a query, so it is checked only when it can matter.
	if err == nil && !allowed && s.holdsAdminToken(c.Request()) {
		asked.Admin = true
		allowed, err = current.Gate.Allows(asked.Request)
	}
	switch {
	case err != nil:
		return err
	case allowed:
		return c.NoContent(http.StatusNoContent)
	default:
		return sendRefusal(c, asked, current.Gate.Refusal(asked.Request, time.Now()))
	}
}

// holdsAdminToken takes a token that cannot be checked for a bad one. It ignores
// Authorization, which on a forwarded request is meant for the application.
func (s *server) holdsAdminToken(request *http.Request) bool {
	token := request.Header.Get("X-Portal-Token")
	if token == "" {
		return false
	}
	ctx, cancel := context.WithTimeout(request.Context(), tokenPatience)
	defer cancel()
	actor, err := s.Auth.AuthenticateFrom(ctx, token, s.clients.address(request).String())
	return err == nil && actor.Require(access.Admin) == nil
}
