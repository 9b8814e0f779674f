package handlers

import "github.com/statusportal/portal/domain/access"

func (s *server) accountRoutes() []route {
	return []route{
		get(enrolRoute+":secret", s.inBrowser(s.enrolForm)),
		post(enrolRoute+":secret", s.inBrowser(s.enrol)),

		get("/console/operators", s.signedIn(access.Admin, s.operators)),
		post("/console/operators", s.signedIn(access.Admin, s.invite)),
		post("/console/operators/role", s.signedIn(access.Admin, s.setRole)),
		post("/console/operators/reset", s.signedIn(access.Admin, s.resetOperator)),
		post("/console/operators/remove", s.signedIn(access.Admin, s.removeOperator)),
		post("/console/invitations/revoke", s.signedIn(access.Admin, s.revokeInvitation)),

		get("/console/tokens", s.signedIn(access.Admin, s.tokens)),
		post("/console/tokens", s.signedIn(access.Admin, s.createToken)),
		post("/console/tokens/revoke", s.signedIn(access.Admin, s.revokeToken)),

		get("/console/audit", s.signedIn(access.Admin, s.audit)),

		get("/console/account", s.signedIn(access.Service, s.account)),
		post("/console/account/password", s.signedIn(access.Service, s.changePassword)),
		post("/console/account/recovery-codes", s.signedIn(access.Service, s.renewRecoveryCodes)),
	}
}
