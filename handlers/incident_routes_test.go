package handlers_test

import "github.com/statusportal/portal/domain/access"

func incidentAPIRules() map[string]rule {
	return map[string]rule{
		"GET /incidents":              {access.Service, 200},
		"GET /incidents/:id/timeline": {access.Service, 404},

		"POST /incidents":                             {access.Maintainer, 422},
		"POST /incidents/:id/updates":                 {access.Maintainer, 404},
		"POST /incidents/:id/postmortem":              {access.Maintainer, 404},
		"POST /incidents/:id/correct":                 {access.Maintainer, 404},
		"POST /incidents/:id/updates/:update/correct": {access.Maintainer, 404},

		"GET /incident-templates":         {access.Maintainer, 200},
		"POST /incident-templates":        {access.Maintainer, 422},
		"POST /incident-templates/remove": {access.Maintainer, 404},
		"POST /markdown/preview":          {access.Maintainer, 200},
	}
}
