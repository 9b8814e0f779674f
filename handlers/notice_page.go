package handlers

import (
	"cmp"

	"github.com/labstack/echo/v4"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/internal/store"
	"github.com/statusportal/portal/views"
)

// noticesPage lists the deliveries in one state, or all of them if that is empty.
func (s *server) noticesPage(state views.DeliveryState) callerHandler {
	return func(c echo.Context, caller access.Caller) error {
		return s.renderNotices(c, caller, views.Deliveries{State: state}, nil)
	}
}

// renderNotices fills in the page. While the database is away, it shows what is configured.
func (s *server) renderNotices(c echo.Context, caller access.Caller, page views.Deliveries, refusal error) error {
	ctx := c.Request().Context()
	channels, channelsErr := s.Notifier.Channels(ctx)
	counts, countsErr := s.Notifier.CountSubscribers(ctx)
	load := func(which store.Page) ([]store.Delivery, error) {
		return s.Notifier.Deliveries(ctx, store.DeliveryState(page.State), which)
	}
	deliveries, pages, listErr := paged(c, load, func(delivery store.Delivery) int64 { return delivery.ID })
	err := cmp.Or(channelsErr, countsErr, listErr)
	if err != nil && fault.CodeOf(err) != fault.Unavailable {
		return err
	}

	page.Catalog, page.Subscribers, page.Pages, page.IsPartial = s.Config.Catalog, views.SubscriberCounts(counts), pages, err != nil
	if email := s.Config.Notices.Email; email != nil {
		page.Email = &views.MailSender{From: email.From.Address, ImplicitTLS: email.ImplicitTLS}
	}
	for _, channel := range channels {
		page.Channels = append(page.Channels, views.NoticeChannel(channel))
	}
	for _, delivery := range deliveries {
		page.List = append(page.List, shownDelivery(delivery))
	}
	code, form := s.postedForm(c, refusal)
	return s.render(c, code, views.DeliveriesPage(s.console(c, caller), page, form))
}

func shownDelivery(d store.Delivery) views.Delivery {
	return views.Delivery{
		ID: d.ID, Event: d.Event, Title: d.Title, Name: d.Name,
		State: views.DeliveryState(d.State), Attempts: d.Attempts, Reason: d.Reason,
		IsBulk: d.LastSubscriber > 0, Sent: d.Sent, Refused: d.Refused, Deferred: d.Deferred,
		QueuedAt: d.QueuedAt, RetryAt: d.RetryAt,
	}
}
