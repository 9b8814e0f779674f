package handlers_test

import "github.com/statusportal/portal/domain/access"

func alertAPIRules() map[string]rule {
	return map[string]rule{
		"POST /alerts/alertmanager": {access.Service, 400},
		"PUT /alerts/alertmanager":  {access.Service, 400},
	}
}

func alertRules() map[string]rule {
	return map[string]rule{
		"GET /console/alerts":          {access.Maintainer, 200},
		"POST /console/alerts/dismiss": {access.Maintainer, 404},
	}
}
