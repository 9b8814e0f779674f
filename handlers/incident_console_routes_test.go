package handlers_test

import "github.com/statusportal/portal/domain/access"

func incidentConsoleRules() map[string]rule {
	rules := map[string]rule{
		"GET /console/incidents":             {access.Maintainer, 200},
		"GET /console/incidents/new":         {access.Maintainer, 200},
		"POST /console/incidents/new":        {access.Maintainer, 422},
		"GET /console/incidents/:id":         {access.Maintainer, 404},
		"POST /console/incidents/:id/resume": {access.Admin, 404},

		"GET /console/incident-templates":         {access.Maintainer, 200},
		"GET /console/incident-templates/edit":    {access.Maintainer, 200},
		"POST /console/incident-templates/edit":   {access.Maintainer, 422},
		"POST /console/incident-templates/remove": {access.Maintainer, 404},
	}
	for _, form := range texts("update", "resolve", "postmortem", "correct", "updates/:update/correct") {
		for _, method := range texts("GET", "POST") {
			rules[method+" /console/incidents/:id/"+form] = rule{access.Maintainer, 404}
		}
	}
	return rules
}
