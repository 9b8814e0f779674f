package handlers

import (
	"github.com/labstack/echo/v4"

	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/views"
)

func (s *server) subscriptionRoutes() []route {
	return []route{
		get(views.SubscribeRoute, s.rateLimited(s.withEmail(s.subscribeForm()))),
		post(views.SubscribeRoute, s.rateLimited(s.withEmail(s.inBrowser(s.subscribe)))),

		// Links that were mailed outlast the email setting, so that anyone can always leave.
		get(views.ConfirmRoute+":token", s.fromMail(s.confirmForm)),
		post(views.ConfirmRoute+":token", s.fromMail(s.confirm)),
		get(views.SubscriptionRoute+":token", s.fromMail(s.subscriptionForm)),
		post(views.SubscriptionRoute+":token", s.fromMail(s.changeSubscription)),
		get(views.UnsubscribeRoute+":token", s.fromMail(s.unsubscribeForm)),
		post(views.UnsubscribeRoute+":token", s.fromMail(s.unsubscribe)),
	}
}

// withEmail is for what exists only on a portal that sends mail.
func (s *server) withEmail(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		if !s.Site.TakesSubscribers {
			return fault.New(fault.NotFound, "This page takes no subscriptions by email.")
		}
		return next(c)
	}
}

// fromMail is for a link that holds a token. The token is the only credential,
// and no browser adds it by itself, so a post may come from anywhere.
func (s *server) fromMail(next func(c echo.Context, token string) error) echo.HandlerFunc {
	limited := s.rateLimited(func(c echo.Context) error { return next(c, c.Param("token")) })
	return func(c echo.Context) error {
		keepPrivate(c)
		header := c.Response().Header()
		header.Set("X-Robots-Tag", "noindex")
		// The usual policy would put the token in a proxy's log with each stylesheet.
		c.Response().Before(func() { header.Set("Referrer-Policy", "no-referrer") })
		return limited(c)
	}
}

// refuseLink tells why a link from a mail cannot be followed, for now or for good.
func (s *server) refuseLink(c echo.Context, route string, refusal error) error {
	code, form := s.postedForm(c, refusal)
	if form.Problem.Code == fault.NotFound {
		return s.render(c, code, views.DeadMailLinkPage(s.Site, route))
	}
	return s.render(c, code, views.TryLinkLaterPage(s.Site, route, c.Param("token"), form))
}
