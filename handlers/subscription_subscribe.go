package handlers

import (
	"bytes"
	"context"
	"net/http"
	"strings"
	"sync"

	"github.com/labstack/echo/v4"

	"github.com/statusportal/portal/internal/notify"
	"github.com/statusportal/portal/internal/snapshot"
	"github.com/statusportal/portal/views"
)

// subscribeForm renders once, as the form depends on the configuration alone and a reload replaces the server.
func (s *server) subscribeForm() echo.HandlerFunc {
	ready := sync.OnceValues(func() (*snapshot.Resource, error) {
		var html bytes.Buffer
		err := views.SubscribePage(s.Site, s.Config.Catalog, views.Form{}).Render(context.Background(), &html)
		return snapshot.NewPage(s.Site, html.Bytes()), err
	})
	return func(c echo.Context) error {
		page, err := ready()
		if err == nil {
			page.ServeHTTP(c.Response(), c.Request())
		}
		return err
	}
}

func (s *server) subscribe(c echo.Context) error {
	request := c.Request()
	address := strings.TrimSpace(request.PostForm.Get("email"))
	components, err := views.ChosenComponents(s.Config.Catalog, request.PostForm)
	if err == nil {
		err = s.Notifier.Subscribe(request.Context(), s.clients.address(request), address, components)
	}
	if err != nil {
		code, form := s.postedForm(c, err)
		return s.render(c, code, views.SubscribePage(s.Site, s.Config.Catalog, form))
	}
	return s.render(c, http.StatusOK, views.CheckInboxPage(s.Site, address, notify.RequestLifetime))
}
