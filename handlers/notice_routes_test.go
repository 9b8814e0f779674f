package handlers_test

import "github.com/statusportal/portal/domain/access"

func noticeRules() map[string]rule {
	return map[string]rule{
		"GET /console/notices":                     {access.Maintainer, 200},
		"GET /console/notices/failed":              {access.Maintainer, 200},
		"GET /console/notices/pending":             {access.Maintainer, 200},
		"POST /console/notices/retry":              {access.Admin, 404},
		"POST /console/notices/test":               {access.Admin, 404},
		"POST /console/notices/secret":             {access.Admin, 200},
		"POST /console/notices/subscribers/remove": {access.Admin, 422},
	}
}
