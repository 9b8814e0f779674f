package handlers

import (
	"bytes"
	"net/http"
	"strconv"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/internal/plainjson"
	"github.com/statusportal/portal/internal/store"
	"github.com/statusportal/portal/views"
)

const pageSize = 50

// render buffers the page, so that an error cannot leave half of it under a 200.
func (s *server) render(c echo.Context, code int, page templ.Component) error {
	var html bytes.Buffer
	if err := page.Render(c.Request().Context(), &html); err != nil {
		return err
	}
	header := c.Response().Header()
	header.Set("Content-Security-Policy", s.Site.ContentSecurityPolicy())
	header.Set("Referrer-Policy", "same-origin")
	return c.HTMLBlob(code, html.Bytes())
}

// sendJSON keeps a Content-Type that is already set.
func sendJSON(c echo.Context, code int, value any) error {
	body, err := plainjson.Marshal(value)
	if err != nil {
		return err
	}
	return c.JSONBlob(code, append(body, '\n'))
}

// console returns what the frame of a console page shows to this caller.
func (s *server) console(c echo.Context, caller access.Caller) views.Console {
	return views.Console{Site: s.Site, Operator: caller.Actor, Done: s.takeDone(c)}
}

// postedForm returns what was typed together with why it was refused, if it
// was, and the status code to show it under.
func (s *server) postedForm(c echo.Context, refusal error) (code int, form views.Form) {
	form = views.Form{Values: c.Request().PostForm}
	if refusal == nil {
		return http.StatusOK, form
	}
	code, form.Problem = s.prepareRefusal(c, refusal)
	return code, form
}

// paged loads the page of a list that the query asks for.
func paged[T any](c echo.Context, load func(store.Page) ([]T, error), id func(T) int64) ([]T, views.Pager, error) {
	// Anything but a number is the first page.
	before, _ := strconv.ParseInt(c.QueryParam("before"), 10, 64)
	items, err := load(store.Page{Before: before, Size: pageSize + 1})
	pager := views.Pager{IsFirst: before <= 0}
	if len(items) > pageSize {
		items = items[:pageSize]
		pager.Older = id(items[pageSize-1])
	}
	return items, pager, err
}
