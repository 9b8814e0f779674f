package handlers

import (
	"net/http"
	"strconv"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/views"
)

// answerTimeout is how long a client gets to read an answer that took a while to make.
const answerTimeout = 30 * time.Second

// dependencyHealth is public, so it says one word and names nothing.
func (s *server) dependencyHealth(c echo.Context) error {
	overall := status.Unavailable
	if current := s.Snapshots.Current(); current != nil {
		overall = current.Health
	}
	if overall == status.Unavailable {
		return answerHealth(c, http.StatusServiceUnavailable, string(overall))
	}
	return answerHealth(c, http.StatusOK, string(overall))
}

func (s *server) diagnostics(c echo.Context, _ access.Caller) error {
	if c.QueryParams().Has("refresh") {
		refresh, err := strconv.ParseBool(c.QueryParam("refresh"))
		if err != nil {
			return fault.Field("refresh", "must be true or false")
		}
		if refresh {
			if err := s.refreshProbes(c); err != nil {
				return err
			}
		}
	}
	diagnostics := s.Service.Diagnostics()
	return sendJSON(c, http.StatusOK, struct {
		Status       status.DependencyState `json:"status"`
		Dependencies []status.Diagnostic    `json:"dependencies"`
	}{status.HealthOf(diagnostics), diagnostics})
}

func (s *server) heartbeat(c echo.Context, _ access.Caller) error {
	if err := s.Probes.Beat(c.Request().Context(), status.NormalizeID(c.Param("id"))); err != nil {
		return err
	}
	return c.NoContent(http.StatusNoContent)
}

func (s *server) metrics(c echo.Context, _ access.Caller) error {
	s.Metrics.ServeHTTP(c.Response(), c.Request())
	return nil
}

func (s *server) dependenciesPage(c echo.Context, caller access.Caller) error {
	return s.renderDependencies(c, s.console(c, caller))
}

func (s *server) renderDependencies(c echo.Context, console views.Console) error {
	current, err := s.snapshot()
	if err != nil {
		return err
	}
	// Anything but a number is the first page.
	page, _ := strconv.Atoi(c.QueryParam("page"))
	return s.render(c, http.StatusOK, views.DependenciesPage(console, s.Service.Diagnose(current.Situation), page))
}

func (s *server) probeNow(c echo.Context, _ access.Caller) error {
	if err := s.refreshProbes(c); err != nil {
		return err
	}
	return s.redirectDone(c, views.DependenciesTab, "Every dependency was probed just now.")
}

// refreshProbes lifts the answer's deadline, as a probe's timeout may be longer.
func (s *server) refreshProbes(c echo.Context) error {
	_ = http.NewResponseController(c.Response()).SetWriteDeadline(time.Time{})
	defer func() { _ = http.NewResponseController(c.Response()).SetWriteDeadline(time.Now().Add(answerTimeout)) }()
	return s.Replica.Refresh(c.Request().Context())
}
