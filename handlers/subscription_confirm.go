package handlers

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/statusportal/portal/views"
)

// confirmForm changes nothing, as link scanners fetch it.
func (s *server) confirmForm(c echo.Context, token string) error {
	wish, err := s.Notifier.Request(c.Request().Context(), token)
	if err != nil {
		return s.refuseLink(c, views.ConfirmRoute, err)
	}
	wish.Token = token
	return s.render(c, http.StatusOK, views.ConfirmSubscriptionPage(s.Site, s.Config.Catalog, views.Subscription(wish)))
}

func (s *server) confirm(c echo.Context, token string) error {
	subscription, err := s.Notifier.Confirm(c.Request().Context(), token)
	if err != nil {
		return s.refuseLink(c, views.ConfirmRoute, err)
	}
	return s.redirectToSubscription(c, subscription.Token, views.JustConfirmed)
}
