package handlers

import (
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/ical"
	"github.com/statusportal/portal/internal/service"
	"github.com/statusportal/portal/internal/snapshot"
)

// listedOccurrences is how many of each series the API lists.
const listedOccurrences = 20

type seriesAnswer struct {
	service.SetSeries

	Description string             `json:"description"`
	Occurrences []occurrenceAnswer `json:"occurrences"`
}

type occurrenceAnswer struct {
	ID               string                 `json:"id"`
	State            status.OccurrenceState `json:"state"`
	Moved            bool                   `json:"moved"`
	ScheduledStartAt time.Time              `json:"scheduledStartAt"`
	EstimatedEndAt   time.Time              `json:"estimatedEndAt,omitzero"`
}

func (s *server) listSeries(c echo.Context, _ access.Caller) error {
	current, err := s.snapshot()
	if err != nil {
		return err
	}
	facts, list := current.Situation.Facts, []seriesAnswer{}
	for _, series := range facts.Series {
		answer := seriesAnswer{SetSeries: service.DescribeSeries(series), Description: series.Rule.String(), Occurrences: []occurrenceAnswer{}}
		for _, o := range facts.NextOccurrences(series, current.Situation.Public.GeneratedAt, listedOccurrences) {
			answer.Occurrences = append(answer.Occurrences, occurrenceAnswer{o.ID, o.State, o.Moved, o.StartsAt.UTC(), o.Term.End().UTC()})
		}
		list = append(list, answer)
	}
	return sendJSON(c, http.StatusOK, map[string][]seriesAnswer{"series": list})
}

func (s *server) setSeries(c echo.Context, caller access.Caller) error {
	var request service.SetSeries
	if err := s.decodeJSON(c, &request); err != nil {
		return err
	}
	answer, err := s.Service.SetSeriesOnce(c.Request().Context(), caller, request, idempotencyKey(c))
	if err != nil {
		return err
	}
	return s.sendAnswer(c, http.StatusOK, answer)
}

func (s *server) calendarFeed(c echo.Context) error {
	return s.serveDerived(c, "maintenance.ics", snapshot.Format{ContentType: ical.ContentType, Render: ical.Render})
}
