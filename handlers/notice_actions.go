package handlers

import (
	"net/http"
	"strconv"

	"github.com/labstack/echo/v4"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/internal/notify"
	"github.com/statusportal/portal/internal/store"
	"github.com/statusportal/portal/views"
)

// retryDelivery goes back to the list that the button was in.
func (s *server) retryDelivery(c echo.Context, caller access.Caller) error {
	typed := c.Request().PostForm
	var from views.Deliveries
	if typed.Get("list") == string(views.DeliveryFailed) {
		from.State = views.DeliveryFailed
	}
	// Anything but a number is no delivery's id.
	id, _ := strconv.ParseInt(typed.Get("id"), 10, 64)
	if err := s.Notifier.Retry(c.Request().Context(), caller, id); err != nil {
		return s.renderNotices(c, caller, from, err)
	}
	return s.redirectDone(c, views.DeliveriesTab(from.State), "The notice is queued again.")
}

func (s *server) sendTestNotice(c echo.Context, caller access.Caller) error {
	test, err := s.Notifier.SendTest(c.Request().Context(), caller, c.Request().PostForm.Get("id"))
	switch {
	case err != nil:
		return s.renderNotices(c, caller, views.Deliveries{}, err)
	case test.State == store.DeliveryFailed:
		return s.renderNotices(c, caller, views.Deliveries{FailedTest: new(shownDelivery(test))}, nil)
	case test.Destination == notify.Email:
		return s.redirectDone(c, views.NoticesTab, "The mail server took a test mail for "+caller.Name+". Check that it arrives.")
	default:
		return s.redirectDone(c, views.NoticesTab, test.Name+" took the test.")
	}
}

func (s *server) showWebhookSecret(c echo.Context, caller access.Caller) error {
	secret, err := s.Notifier.WebhookSecret(c.Request().Context(), caller)
	if err != nil {
		return s.renderNotices(c, caller, views.Deliveries{}, err)
	}
	return s.render(c, http.StatusOK, views.WebhookSecretPage(s.console(c, caller), secret))
}

func (s *server) removeSubscriber(c echo.Context, caller access.Caller) error {
	if err := s.Notifier.RemoveSubscriber(c.Request().Context(), caller, c.Request().PostForm.Get("email")); err != nil {
		return s.renderNotices(c, caller, views.Deliveries{}, err)
	}
	return s.redirectDone(c, views.NoticesTab, "The address is removed, and gets no more mail.")
}
