package handlers

import (
	"cmp"
	"net/http"
	"net/url"
	"strconv"

	"github.com/labstack/echo/v4"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/domain/recurrence"
	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/service"
	"github.com/statusportal/portal/views"
)

// previewedOccurrences is how many dates the form of a series shows.
const previewedOccurrences = 5

func (s *server) openSeriesForm(c echo.Context, caller access.Caller) error {
	current, err := s.snapshot()
	if err != nil {
		return err
	}
	values := url.Values{
		"frequency": {string(recurrence.Weekly)}, "interval": {"1"}, "monthDay": {"1"}, "monthWeek": {""},
		"timeZone": {s.Site.Zone.String()}, "startTime": {"03:00"}, "duration": {"1h"}, "blocking": {"true"},
	}
	if id := c.QueryParam("id"); id != "" {
		series, ok := current.Situation.Facts.SeriesOf(id)
		if !ok {
			return fault.New(fault.NotFound, "That recurring maintenance has been removed, or has run its course.")
		}
		values = seriesValues(series)
	}
	draft := views.SeriesDraft{Draft: views.Draft{Form: views.Form{Values: values}, Catalog: current.Situation.Catalog}}
	return s.render(c, http.StatusOK, views.SeriesPage(s.console(c, caller), draft))
}

// postSeriesForm works as [server.postChangeForm], with dates in its preview.
func (s *server) postSeriesForm(c echo.Context, caller access.Caller) error {
	current, err := s.snapshot()
	if err != nil {
		return err
	}
	typed, draft := c.Request().PostForm, views.SeriesDraft{}
	request, preview, err := s.previewChange(c, caller, changeForm{read: readSeriesForm})
	if err == nil {
		draft.Preview = preview
		draft.Series, draft.Next, err = s.Service.PreviewSeries(request.(service.SetSeries), previewedOccurrences)
	}
	if err == nil && typed.Has(views.PublishField) {
		if err = checkAgreed(typed, preview); err == nil {
			_, err = s.Service.Submit(c.Request().Context(), caller, request)
		}
		if err == nil {
			return s.redirectDone(c, views.CalendarTab, "The recurring maintenance is published.")
		}
	}
	code, form := s.postedForm(c, err)
	draft.Form, draft.Catalog = form, current.Situation.Catalog
	return s.render(c, code, views.SeriesPage(s.console(c, caller), draft))
}

// readSeriesForm leaves out the controls that the chosen frequency hides.
func readSeriesForm(form *formFields) service.Request {
	number := func(name string) int {
		// What is not a number is zero, which is refused with the range that is allowed.
		n, _ := strconv.Atoi(form.Get(name))
		return n
	}
	request := service.SetSeries{
		ID: form.optional("id"), Reason: form.reason(), TimeZone: form.Get("timeZone"),
		Frequency: form.Get("frequency"), Interval: new(number("interval")), StartTime: form.Get("startTime"), Duration: form.Get("duration"),
		FirstDate: form.optional("firstDate"), LastDate: form.optional("lastDate"),
		AffectedScopes: append([]string{}, form.Values["affectedScopes"]...), Blocking: new(form.Get("blocking") != "false"),
	}
	switch frequency := recurrence.Frequency(request.Frequency); {
	case frequency == recurrence.Weekly:
		request.Weekdays = form.Values["weekdays"]
	case frequency == recurrence.Monthly && form.Get("monthWeek") != "":
		request.MonthWeek, request.Weekdays = form.Get("monthWeek"), form.Values["weekdays"]
	case frequency == recurrence.Monthly:
		request.MonthDay = number("monthDay")
	}
	return request
}

func seriesValues(series status.Series) url.Values {
	set := service.DescribeSeries(series)
	return url.Values{
		views.EditField: {views.EditsComing}, "id": {series.ID}, "reason": {set.Reason}, "timeZone": {set.TimeZone},
		"frequency": {set.Frequency}, "interval": {strconv.Itoa(*set.Interval)}, "weekdays": set.Weekdays,
		"monthDay": {strconv.Itoa(max(set.MonthDay, 1))}, "monthWeek": {set.MonthWeek}, "startTime": {set.StartTime}, "duration": {set.Duration},
		"firstDate": {*set.FirstDate}, "lastDate": {*cmp.Or(set.LastDate, new(""))},
		"affectedScopes": set.AffectedScopes, "blocking": {strconv.FormatBool(series.Blocking)},
	}
}
