package handlers

import (
	"net/http"

	"github.com/statusportal/portal/domain/access"
)

func (s *server) alertAPIRoutes() []route {
	// Grafana can be set to PUT.
	return []route{{[]string{http.MethodPost, http.MethodPut}, "/alerts/alertmanager", s.withBearer(access.Service, s.receiveAlerts)}}
}

func (s *server) alertRoutes() []route {
	return []route{
		get("/console/alerts", s.signedIn(access.Maintainer, s.alertsPage)),
		post("/console/alerts/dismiss", s.signedIn(access.Maintainer, s.dismissAlert)),
	}
}
