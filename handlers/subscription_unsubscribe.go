package handlers

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/statusportal/portal/views"
)

// unsubscribeForm changes nothing, as link scanners fetch it.
func (s *server) unsubscribeForm(c echo.Context, token string) error {
	subscription, err := s.Notifier.Subscription(c.Request().Context(), token)
	if err != nil {
		return s.refuseLink(c, views.UnsubscribeRoute, err)
	}
	return s.render(c, http.StatusOK, views.UnsubscribePage(s.Site, views.Subscription(subscription)))
}

// unsubscribe is also the one-click target of RFC 8058, which must not redirect.
// The body says nothing that the path does not, so any encoding of it will do.
func (s *server) unsubscribe(c echo.Context, token string) error {
	if err := s.Notifier.Unsubscribe(c.Request().Context(), token); err != nil {
		return s.refuseLink(c, views.UnsubscribeRoute, err)
	}
	return s.render(c, http.StatusOK, views.UnsubscribedPage(s.Site))
}
