package handlers

import (
	"strconv"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/internal/service"
	"github.com/statusportal/portal/views"
)

func (s *server) calendarPage(c echo.Context, caller access.Caller) error {
	return s.renderCalendar(c, caller, nil)
}

func (s *server) renderCalendar(c echo.Context, caller access.Caller, refusal error) error {
	current, err := s.snapshot()
	if err != nil {
		return err
	}
	code, form := s.postedForm(c, refusal)
	return s.render(c, code, views.CalendarPage(s.console(c, caller), current.Situation, calendarPageOf(c), form))
}

// calendarPageOf takes anything but a number for the first page.
func calendarPageOf(c echo.Context) int {
	page, _ := strconv.Atoi(c.QueryParam("page"))
	return page
}

// calendarClick returns the handler of a button on the calendar. Its reader also words the confirmation.
func (s *server) calendarClick(read func(*formFields) (service.Request, string)) callerHandler {
	return func(c echo.Context, caller access.Caller) error {
		form := postedFields(c.Request().PostForm, time.Now())
		request, done := read(form)
		if form.err == nil {
			_, form.err = s.Service.Submit(c.Request().Context(), caller, request)
		}
		if form.err != nil {
			return s.renderCalendar(c, caller, form.err)
		}
		return s.redirectDone(c, views.CalendarTab+views.Tab(views.CalendarQuery(calendarPageOf(c))), done)
	}
}

func removeSeriesRequest(form *formFields) (service.Request, string) {
	return service.RemoveSeries{ID: form.Get("id")}, "The recurring maintenance is removed."
}

func skipOccurrenceRequest(form *formFields) (service.Request, string) {
	if form.Has(views.UndoField) {
		return service.SkipOccurrence{ID: form.Get("id"), Undo: true}, "The occurrence is back."
	}
	return service.SkipOccurrence{ID: form.Get("id")}, "The occurrence is skipped."
}

func moveOccurrenceRequest(form *formFields) (service.Request, string) {
	if form.Has(views.UndoField) {
		return service.MoveOccurrence{ID: form.Get("id"), Undo: true}, "The occurrence is back at its usual time."
	}
	move := service.MoveOccurrence{ID: form.Get("id"), ScheduledStartAt: new(form.exactTime("scheduledStartAt").Format(time.RFC3339))}
	if form.Get("estimatedEndAt") != "" {
		move.EstimatedEndAt = new(form.exactTime("estimatedEndAt").Format(time.RFC3339))
	}
	return move, "The occurrence is moved, and announced."
}
