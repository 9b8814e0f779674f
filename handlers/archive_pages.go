package handlers

import (
	"strconv"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/snapshot"
	"github.com/statusportal/portal/views"
)

func (s *server) permanentPage(c echo.Context) error {
	return s.serveArchived(c, func(situation *status.Situation, page int) (*snapshot.Resource, error) {
		return s.Archive.Incident(c.Request().Context(), s.Site, situation, c.Param("id"), page)
	})
}

func (s *server) monthPage(c echo.Context) error {
	month := time.Now().In(s.Site.Zone)
	if asked := c.QueryParam("month"); asked != "" {
		var err error
		if month, err = time.Parse(views.MonthLayout, asked); err != nil || month.Year() < 1970 || month.Year() >= 9999 {
			return fault.Field("month", "must be a year from 1970 on and a month, such as 2030-01")
		}
	}
	return s.serveArchived(c, func(situation *status.Situation, page int) (*snapshot.Resource, error) {
		return s.Archive.Month(c.Request().Context(), s.Site, situation, month.Year(), month.Month(), page)
	})
}

// serveArchived sends the page whose number the query gives, or else the first.
func (s *server) serveArchived(c echo.Context, find func(*status.Situation, int) (*snapshot.Resource, error)) error {
	page := 1
	if asked := c.QueryParam("page"); asked != "" {
		number, err := strconv.ParseUint(asked, 10, 16)
		if err != nil || number == 0 {
			return fault.Field("page", "must be a number from 1 to 65535")
		}
		page = int(number)
	}
	current, err := s.snapshot()
	if err != nil {
		return err
	}
	resource, err := find(current.Situation, page)
	if err != nil {
		return err
	}
	resource.ServeHTTP(c.Response(), c.Request())
	return nil
}
