package handlers

import (
	"github.com/labstack/echo/v4"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/views"
)

func (s *server) alertsPage(c echo.Context, caller access.Caller) error {
	return s.renderAlerts(c, caller, nil)
}

func (s *server) dismissAlert(c echo.Context, caller access.Caller) error {
	if err := s.Service.DismissAlert(c.Request().Context(), caller, c.Request().PostForm.Get("id")); err != nil {
		return s.renderAlerts(c, caller, err)
	}
	return s.redirectDone(c, views.AlertsTab, "The alert is dismissed. It will be back if its sender repeats it.")
}

// renderAlerts shows those that count also while the database is away.
func (s *server) renderAlerts(c echo.Context, caller access.Caller, refusal error) error {
	current, err := s.snapshot()
	if err != nil {
		return err
	}
	sightings, err := s.Service.FiringSightings(c.Request().Context())
	if err != nil && fault.CodeOf(err) != fault.Unavailable {
		return err
	}
	alerts := views.Alerts{Situation: current.Situation, Sightings: sightings, IsPartial: err != nil}
	code, form := s.postedForm(c, refusal)
	return s.render(c, code, views.AlertsPage(s.console(c, caller), alerts, form))
}
