package handlers

import (
	"net/http"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/internal/service"
)

// incidentAPIRoutes has no GET /incidents/:id, which at the root is the public page.
func (s *server) incidentAPIRoutes() []route {
	return []route{
		get("/incidents", s.withBearer(access.Service, s.listIncidentsJSON)),
		get("/incidents/:id/timeline", s.withBearer(access.Service, s.incidentJSON)),

		post("/incidents", s.incidentWrite(http.StatusCreated, s.decodeOpenIncident)),
		post("/incidents/:id/updates", s.incidentWrite(http.StatusOK, s.decodeUpdateIncident)),
		post("/incidents/:id/postmortem", s.incidentWrite(http.StatusOK, s.decodePostmortem)),
		post("/incidents/:id/correct", s.incidentWrite(http.StatusOK, s.decodeCorrectIncident)),
		post("/incidents/:id/updates/:update/correct", s.incidentWrite(http.StatusOK, s.decodeCorrectUpdate)),

		get("/incident-templates", s.withBearer(access.Maintainer, s.listTemplatesJSON)),
		post("/incident-templates", templateWrite[service.SaveTemplate](s)),
		post("/incident-templates/remove", templateWrite[service.RemoveTemplate](s)),
		post("/markdown/preview", s.withBearer(access.Maintainer, s.previewMarkdownJSON)),
	}
}
