package handlers

import "github.com/statusportal/portal/domain/access"

func (s *server) incidentConsoleRoutes() []route {
	routes := []route{
		get("/console/incidents", s.signedIn(access.Maintainer, s.incidentList)),
		get("/console/incidents/:id", s.signedIn(access.Maintainer, s.incidentDesk)),
		post("/console/incidents/:id/resume", s.signedIn(access.Admin, s.resumeFromIncident)),

		get("/console/incident-templates", s.signedIn(access.Maintainer, s.templateList)),
		get("/console/incident-templates/edit", s.signedIn(access.Maintainer, s.openTemplateForm)),
		post("/console/incident-templates/edit", s.signedIn(access.Maintainer, s.saveTemplate)),
		post("/console/incident-templates/remove", s.signedIn(access.Maintainer, s.removeTemplate)),
	}
	for _, form := range []incidentForm{
		openingForm(), updateForm(), resolutionForm(), postmortemForm(), incidentCorrectionForm(), updateCorrectionForm(),
	} {
		routes = append(routes,
			get(form.route, s.signedIn(access.Maintainer, s.openIncidentForm(form))),
			post(form.route, s.signedIn(access.Maintainer, s.postIncidentForm(form))))
	}
	return routes
}
