package handlers_test

import "github.com/statusportal/portal/domain/access"

func escalationAPIRules() map[string]rule {
	return map[string]rule{
		"POST /signature-events":          {access.Service, 400},
		"GET /escalation/principals":      {access.Service, 200},
		"GET /escalation/sources/:source": {access.Service, 404},
		"POST /escalation/release":        {access.Admin, 422},
	}
}

func escalationRules() map[string]rule {
	return map[string]rule{
		"GET /console/escalation":          {access.Maintainer, 200},
		"POST /console/escalation/release": {access.Admin, 422},
	}
}
