package handlers

import (
	"cmp"
	"net/http"
	"strconv"

	"github.com/labstack/echo/v4"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/domain/incident"
	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/store"
)

const defaultIncidentsListed, maxIncidentsListed = 20, 100

func (s *server) incidentJSON(c echo.Context, _ access.Caller) error {
	found, err := s.Service.Incident(c.Request().Context(), c.Param("id"))
	if err != nil {
		return err
	}
	return sendJSON(c, http.StatusOK, found)
}

func (s *server) listIncidentsJSON(c echo.Context, _ access.Caller) error {
	limit, err := strconv.Atoi(cmp.Or(c.QueryParam("limit"), strconv.Itoa(defaultIncidentsListed)))
	if err != nil || limit < 1 || limit > maxIncidentsListed {
		return fault.Field("limit", "must be a number from 1 to %d", maxIncidentsListed)
	}
	kind := incident.Kind(status.NormalizeID(c.QueryParam("kind")))
	if kind != "" && kind != incident.Unplanned && kind != incident.Maintenance {
		return fault.Field("kind", "must be %s or %s, or be left out", incident.Unplanned, incident.Maintenance)
	}
	// One more than is listed tells whether a page follows.
	page := store.IncidentPage{Kind: kind, Before: status.NormalizeID(c.QueryParam("before")), Size: limit + 1}
	found, err := s.Service.Incidents(c.Request().Context(), page)
	if err != nil {
		return err
	}

	list := struct {
		Incidents []*incident.Incident `json:"incidents"`
		// Next is the value of "before" for the next page.
		Next *string `json:"next"`
	}{Incidents: append([]*incident.Incident{}, found[:min(len(found), limit)]...)}
	if len(found) > limit {
		list.Next = &found[limit-1].ID
	}
	return sendJSON(c, http.StatusOK, list)
}
