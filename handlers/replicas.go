package handlers

import (
	"context"
	"net/http"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/views"
)

// followPatience is how long an operator's read waits for the newest status.
const followPatience = 500 * time.Millisecond

func (s *server) replicasPage(c echo.Context, caller access.Caller) error {
	return s.renderReplicas(c, s.console(c, caller))
}

func (s *server) renderReplicas(c echo.Context, console views.Console) error {
	current, err := s.snapshot()
	if err != nil {
		return err
	}
	return s.render(c, http.StatusOK, views.ReplicasPage(console, current.Situation.Public, s.replicas()))
}

func (s *server) replicas() (shown []views.Replica) {
	for _, m := range s.Replica.Members() {
		shown = append(shown, views.Replica{
			Name: m.Name, Version: m.Version, ConfigDigest: m.ConfigDigest, StartedAt: m.StartedAt, SeenAt: m.SeenAt,
			Revision: m.Revision, Probes: m.Probes, IsSelf: m.IsSelf, Leads: m.Leads, Stopping: m.Stopping,
			IsSilent: m.IsSilent, IsOutdated: m.IsOutdated, Lags: m.Lags, IsOdd: m.IsOdd,
		})
	}
	return shown
}

// follow lets operators read their own writes, whichever replica took them.
func (s *server) follow(c echo.Context) {
	ctx, cancel := context.WithTimeout(c.Request().Context(), followPatience)
	defer cancel()
	s.Service.Follow(ctx)
}

func (s *server) upToDate(next callerHandler) callerHandler {
	return func(c echo.Context, caller access.Caller) error {
		s.follow(c)
		return next(c, caller)
	}
}

// followInConsole returns a route's handler, which in the console follows first.
// Only the portal can sign a cookie, so no visitor can make it ask the database.
func (s *server) followInConsole(r route) echo.HandlerFunc {
	if !strings.HasPrefix(r.path, "/console") {
		return r.handle
	}
	return func(c echo.Context) error {
		if s.sessionSecret(c) != "" {
			s.follow(c)
		}
		return r.handle(c)
	}
}
