package e2e

import (
	"html"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/statusportal/portal/handlers"
	"github.com/statusportal/portal/views"
)

// routesOf returns the portal's paths for a method, such as /incidents/:id, without their twins under /api/v1.
func routesOf(method string) (paths []string) {
	for _, route := range handlers.Routes(&views.Site{}) {
		if path, ok := strings.CutPrefix(route, method+" "); ok && !strings.HasPrefix(path, "/api/v1/") {
			paths = append(paths, path)
		}
	}
	return paths
}

var pathParameter = regexp.MustCompile(`:\w+`)

// plainRoutes returns those that a GET needs no id for.
func plainRoutes() []string {
	return slices.DeleteFunc(routesOf("GET"), func(path string) bool { return strings.Contains(path, ":") })
}

var linkPattern = regexp.MustCompile(`[\s<](?:href|src|action|formaction|data-source|data-socket)="([^"#]+)`)

// linksIn returns where an answer points to, as it is written there.
func linksIn(got answer) []string {
	links := slices.Clone(got.header.Values("Location"))
	if strings.HasPrefix(got.header.Get("Content-Type"), "text/html") {
		for _, match := range linkPattern.FindAllStringSubmatch(got.body, -1) {
			links = append(links, html.UnescapeString(match[1]))
		}
	}
	return links
}

// crawl returns, by route, the answers at these routes and at all that they
// link to within the portal. Of those that differ only in the query's values,
// such as the endless months of a calendar, it takes the first.
func (v *visitor) crawl(routes ...string) map[string]answer {
	v.t.Helper()
	base, err := url.Parse(v.base)
	must(v.t, err)
	answers, seen, values := make(map[string]answer), make(map[string]bool), regexp.MustCompile(`=[^&]*`)
	for i := 0; i < len(routes); i++ {
		route := routes[i]
		if kind := values.ReplaceAllString(route, ""); !seen[kind] {
			seen[kind], answers[route] = true, v.get(route)
			for _, link := range linksIn(answers[route]) {
				if next, ok := strings.CutPrefix(strings.TrimPrefix(link, base.Scheme+"://"+base.Host), base.Path+"/"); ok {
					routes = append(routes, "/"+next)
				}
			}
		}
	}
	return answers
}
