package handlers

import (
	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/views"
)

func (s *server) noticeRoutes() []route {
	return []route{
		get("/console/notices", s.signedIn(access.Maintainer, s.noticesPage(""))),
		get("/console/notices/failed", s.signedIn(access.Maintainer, s.noticesPage(views.DeliveryFailed))),
		get("/console/notices/pending", s.signedIn(access.Maintainer, s.noticesPage(views.DeliveryPending))),

		post("/console/notices/retry", s.signedIn(access.Admin, s.retryDelivery)),
		post("/console/notices/test", s.signedIn(access.Admin, s.sendTestNotice)),
		post("/console/notices/secret", s.signedIn(access.Admin, s.showWebhookSecret)),
		post("/console/notices/subscribers/remove", s.signedIn(access.Admin, s.removeSubscriber)),
	}
}
