package handlers

import (
	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/internal/service"
)

func (s *server) calendarAPIRoutes() []route {
	return []route{
		get("/status/maintenance/series", s.withBearer(access.Maintainer, s.listSeries)),
		post("/status/maintenance/series", s.withBearer(access.Admin, s.setSeries)),
		post("/status/maintenance/series/remove", write[service.RemoveSeries](s)),
		post("/status/maintenance/occurrence/skip", write[service.SkipOccurrence](s)),
		post("/status/maintenance/occurrence/move", write[service.MoveOccurrence](s)),
	}
}

func (s *server) calendarRoutes() []route {
	return []route{
		s.getFromAnywhere("/maintenance.ics", s.calendarFeed),

		get("/console/calendar", s.signedIn(access.Maintainer, s.calendarPage)),
		get("/console/calendar/series", s.signedIn(access.Admin, s.openSeriesForm)),
		post("/console/calendar/series", s.signedIn(access.Admin, s.postSeriesForm)),
		post("/console/calendar/remove", s.signedIn(access.Admin, s.calendarClick(removeSeriesRequest))),
		post("/console/calendar/skip", s.signedIn(access.Admin, s.calendarClick(skipOccurrenceRequest))),
		post("/console/calendar/move", s.signedIn(access.Admin, s.calendarClick(moveOccurrenceRequest))),
	}
}
