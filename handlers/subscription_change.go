package handlers

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/views"
)

func (s *server) subscriptionForm(c echo.Context, token string) error {
	subscription, err := s.Notifier.Subscription(c.Request().Context(), token)
	if err != nil {
		return s.refuseLink(c, views.SubscriptionRoute, err)
	}
	form := views.ComponentsForm(s.Config.Catalog, subscription.Components)
	return s.render(c, http.StatusOK, views.SubscriptionPage(s.Site, s.Config.Catalog, views.Subscription(subscription), c.QueryParam("done"), form))
}

func (s *server) changeSubscription(c echo.Context, token string) error {
	if err := parseForm(c); err != nil {
		return err
	}
	ctx := c.Request().Context()
	subscription, err := s.Notifier.Subscription(ctx, token)
	var components []string
	if err == nil {
		components, err = views.ChosenComponents(s.Config.Catalog, c.Request().PostForm)
	}
	if err == nil {
		err = s.Notifier.ChangeComponents(ctx, token, components)
	}
	switch {
	case err == nil:
		return s.redirectToSubscription(c, token, views.JustSaved)
	case fault.CodeOf(err) == fault.NotFound:
		return s.refuseLink(c, views.SubscriptionRoute, err)
	}
	code, form := s.postedForm(c, err)
	return s.render(c, code, views.SubscriptionPage(s.Site, s.Config.Catalog, views.Subscription{Address: subscription.Address, Token: token}, "", form))
}

// redirectToSubscription says what was done in the query, as visitors get no cookie.
func (s *server) redirectToSubscription(c echo.Context, token, done string) error {
	return c.Redirect(http.StatusSeeOther, s.Site.Path(views.SubscriptionRoute+token+"?done="+done))
}
