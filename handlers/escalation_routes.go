package handlers

import "github.com/statusportal/portal/domain/access"

func (s *server) escalationAPIRoutes() []route {
	return []route{
		post("/signature-events", s.withBearer(access.Service, s.takeSignatureEvents)),
		get("/escalation/principals", s.withBearer(access.Service, s.throttledPrincipals)),
		get("/escalation/sources/:source", s.withBearer(access.Service, s.sourceVerdicts)),
		post("/escalation/release", s.withBearer(access.Admin, s.releasePrincipal)),
	}
}

func (s *server) escalationRoutes() []route {
	return []route{
		get("/console/escalation", s.escalationPage()),
		post("/console/escalation/release", s.signedIn(access.Admin, s.releaseInConsole)),
	}
}
