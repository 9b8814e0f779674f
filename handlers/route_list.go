package handlers

import "github.com/statusportal/portal/views"

// Routes lists every route as "METHOD path", so that tests can prove that they leave none out.
func Routes(site *views.Site) []string {
	var all []string
	for _, route := range (&server{Options: Options{Site: site}}).routes() {
		for _, method := range route.methods {
			all = append(all, method+" "+route.path)
		}
	}
	return all
}
