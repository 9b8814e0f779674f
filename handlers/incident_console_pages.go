package handlers

import (
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/domain/incident"
	"github.com/statusportal/portal/internal/store"
	"github.com/statusportal/portal/views"
)

func (s *server) incidentList(c echo.Context, caller access.Caller) error {
	current, err := s.snapshot()
	if err != nil {
		return err
	}
	before := c.QueryParam("before")
	list := views.IncidentList{Situation: current.Situation, IsFirst: before == ""}
	// The open ones have a list of their own, so a page asks for enough to do without them.
	page := store.IncidentPage{Kind: incident.Unplanned, Before: before, Size: pageSize + 1 + len(current.Situation.Public.Incidents)}
	found, err := s.Service.Incidents(c.Request().Context(), page)
	if list.IsFirst && fault.CodeOf(err) == fault.Unavailable {
		found, list.IsPartial = slices.Clone(current.Situation.Recent), true
	} else if err != nil {
		return err
	}
	list.Past = slices.DeleteFunc(found, func(one *incident.Incident) bool { return one.Kind != incident.Unplanned || one.Status.IsOpen() })
	if len(list.Past) > pageSize {
		list.Past, list.Older = list.Past[:pageSize], list.Past[pageSize-1].ID
	}
	return s.render(c, http.StatusOK, views.IncidentListPage(s.console(c, caller), list))
}

func (s *server) incidentDesk(c echo.Context, caller access.Caller) error {
	return s.renderIncidentDesk(c, caller, nil)
}

func (s *server) renderIncidentDesk(c echo.Context, caller access.Caller, refusal error) error {
	current, err := s.snapshot()
	if err != nil {
		return err
	}
	one, err := s.Service.Incident(c.Request().Context(), c.Param("id"))
	if err != nil {
		return err
	}
	code, form := s.postedForm(c, refusal)
	return s.render(c, code, views.IncidentDeskPage(s.console(c, caller), current.Situation, one, form))
}

func (s *server) resumeFromIncident(c echo.Context, caller access.Caller) error {
	one, err := s.Service.Incident(c.Request().Context(), c.Param("id"))
	if err != nil {
		return err
	}
	if _, err := s.Service.Submit(c.Request().Context(), caller, resumeRequest(c.Request().PostForm)); err != nil {
		return s.renderIncidentDesk(c, caller, err)
	}
	return s.redirectDone(c, views.IncidentDesk(one.ID), resumedMessage)
}
