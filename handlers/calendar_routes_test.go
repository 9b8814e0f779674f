package handlers_test

import "github.com/statusportal/portal/domain/access"

func calendarAPIRules() map[string]rule {
	return map[string]rule{
		"GET /status/maintenance/series":           {access.Maintainer, 200},
		"POST /status/maintenance/series":          {access.Admin, 422},
		"POST /status/maintenance/series/remove":   {access.Admin, 422},
		"POST /status/maintenance/occurrence/skip": {access.Admin, 422},
		"POST /status/maintenance/occurrence/move": {access.Admin, 422},
	}
}

func calendarRules() map[string]rule {
	return map[string]rule{
		"GET /maintenance.ics": {anyone, 200},

		"GET /console/calendar":         {access.Maintainer, 200},
		"GET /console/calendar/series":  {access.Admin, 200},
		"POST /console/calendar/series": {access.Admin, 422},
		"POST /console/calendar/remove": {access.Admin, 422},
		"POST /console/calendar/skip":   {access.Admin, 422},
		"POST /console/calendar/move":   {access.Admin, 422},
	}
}
