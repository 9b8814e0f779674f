package handlers_test

import (
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/handlers"
	"github.com/statusportal/portal/internal/config"
	"github.com/statusportal/portal/static"
)

// A rule says who may call a route, and what that caller gets for an empty request.
type rule struct {
	// least is empty for anyone.
	least  access.Role
	status int
}

const anyone access.Role = ""

// whoMayCall has a row for every route. A GET's row also holds for HEAD.
func whoMayCall() map[string]rule {
	rules := map[string]rule{
		"GET /":     {anyone, 200},
		"GET /logo": {anyone, 200},

		"GET /widget.js": {anyone, 200},

		"GET /metrics": {access.Service, 200},

		"GET /console/sign-in":        {anyone, 200},
		"POST /console/sign-in":       {anyone, 401},
		"POST /console/sign-out":      {anyone, 303},
		"GET /console/enrol/:secret":  {anyone, 404},
		"POST /console/enrol/:secret": {anyone, 404},

		"GET /console/account":                 {access.Service, 200},
		"POST /console/account/password":       {access.Service, 422},
		"POST /console/account/recovery-codes": {access.Service, 422},

		"GET /console":          {access.Maintainer, 200},
		"GET /console/overview": {access.Maintainer, 200},
		"GET /console/history":  {access.Maintainer, 200},
		"GET /console/embed":    {access.Maintainer, 200},

		"GET /console/dependencies":        {access.Maintainer, 200},
		"GET /console/dependencies/live":   {access.Maintainer, 200},
		"GET /console/replicas":            {access.Maintainer, 200},
		"GET /console/replicas/live":       {access.Maintainer, 200},
		"POST /console/dependencies/probe": {access.Maintainer, 303},

		"GET /console/pause":              {access.Admin, 200},
		"POST /console/pause":             {access.Admin, 422},
		"POST /console/resume":            {access.Admin, 422},
		"GET /console/maintenance":        {access.Admin, 200},
		"POST /console/maintenance":       {access.Admin, 422},
		"POST /console/maintenance/clear": {access.Admin, 422},
		"GET /console/degradation":        {access.Admin, 200},
		"POST /console/degradation":       {access.Admin, 422},
		"POST /console/degradation/clear": {access.Admin, 422},
		"POST /console/extend":            {access.Admin, 422},

		"GET /console/operators":           {access.Admin, 200},
		"POST /console/operators":          {access.Admin, 422},
		"POST /console/operators/role":     {access.Admin, 404},
		"POST /console/operators/reset":    {access.Admin, 404},
		"POST /console/operators/remove":   {access.Admin, 404},
		"POST /console/invitations/revoke": {access.Admin, 404},
		"GET /console/tokens":              {access.Admin, 200},
		"POST /console/tokens":             {access.Admin, 422},
		"POST /console/tokens/revoke":      {access.Admin, 404},
		"GET /console/audit":               {access.Admin, 200},
	}
	api := map[string]rule{
		"GET /status":           {anyone, 200},
		"GET /health/status":    {anyone, 200},
		"GET /status/ui-banner": {anyone, 200},
		"GET /ws/status":        {anyone, 400},
		"GET /health/live":      {anyone, 200},
		"GET /health/ready":     {anyone, 200},
		"POST /auth/login":      {anyone, 401},

		"GET /health/dependencies":             {anyone, 200},
		"GET /health/dependencies/diagnostics": {access.Maintainer, 200},
		"POST /heartbeats/:id":                 {access.Service, 404},

		// Echo's name for every method, which is an unusual method itself.
		"echo_route_not_found /gate": {anyone, 400},
		"POST /gate/job":             {anyone, 422},

		"GET /status/operator":        {access.Maintainer, 200},
		"GET /health/status/operator": {access.Maintainer, 200},

		"POST /pause-control/activate":   {access.Admin, 422},
		"POST /pause-control/resume":     {access.Admin, 422},
		"POST /status/maintenance":       {access.Admin, 422},
		"POST /status/maintenance/clear": {access.Admin, 200},
		"POST /status/degradation":       {access.Admin, 422},
		"POST /status/degradation/clear": {access.Admin, 422},
	}
	for _, group := range []map[string]rule{api, escalationAPIRules(), incidentAPIRules(), calendarAPIRules(), alertAPIRules()} {
		for route, rule := range group {
			rules[route], rules[strings.Replace(route, " ", " /api/v1", 1)] = rule, rule
		}
	}
	for _, group := range []map[string]rule{
		escalationRules(), incidentConsoleRules(), archiveRules(), calendarRules(),
		alertRules(), noticeRules(), subscriptionRules(), statuspageRules(),
	} {
		maps.Copy(rules, group)
	}
	for name := range static.Files() {
		rules["GET /static/"+name] = rule{anyone, 200}
	}
	return rules
}

func newPortalWithEveryRoute(t *testing.T) (*portal, []string) {
	t.Helper()
	p := newPortal(t, setup{configure: func(cfg *config.Config) {
		cfg.Page.Logo = &config.Logo{Content: []byte("<svg/>"), MediaType: "image/svg+xml"}
	}})
	return p, handlers.Routes(p.site)
}

func TestEveryRouteHasARule(t *testing.T) {
	_, routes := newPortalWithEveryRoute(t)
	rules := whoMayCall()
	for _, route := range routes {
		method, path, _ := strings.Cut(route, " ")
		if method == http.MethodHead || method == http.MethodOptions {
			route = "GET " + path
		}
		if rule, ok := rules[route]; !ok || (method == http.MethodOptions && rule.least != anyone) {
			t.Errorf("%s %s has no row in whoMayCall", method, path)
		}
	}
	for route := range rules {
		for _, needed := range texts(route, strings.Replace(route, "GET ", "HEAD ", 1)) {
			if !slices.Contains(routes, needed) {
				t.Errorf("%s is not a route", needed)
			}
		}
	}
}

// answerTo returns the status that a caller with a role gets.
func (r rule) answerTo(role access.Role, path string) int {
	switch {
	case r.least == anyone || (role != anyone && role.Covers(r.least)):
		return r.status
	case role != anyone:
		return http.StatusForbidden
	case strings.HasPrefix(path, "/console") && !isPolled(path):
		return http.StatusSeeOther
	default:
		return http.StatusUnauthorized
	}
}

func TestWhoMayCall(t *testing.T) {
	rules := whoMayCall()
	for name, role := range map[string]access.Role{"a visitor": anyone, "SERVICE": access.Service, "MAINTAINER": access.Maintainer, "ADMIN": access.Admin} {
		t.Run(name, func(t *testing.T) {
			p, _ := newPortalWithEveryRoute(t)
			p.staysUnchanged()
			caller := request{headers: headers{"X-Role": "ADMIN"}}
			if role != anyone {
				caller.token, caller.jar = p.token(role), p.signedIn(role)
			}
			for _, route := range slices.Sorted(maps.Keys(rules)) {
				sent := caller
				sent.method, sent.path, _ = strings.Cut(route, " ")
				if sent.path == "/console/sign-out" {
					// The rows that follow still need the session.
					sent.jar = nil
				}
				answer := want{status: rules[route].answerTo(role, sent.path)}
				if answer.status == http.StatusForbidden {
					answer.lacks = texts("runbook", "<form")
				}
				p.run(t, []row{{route, sent, answer}})
				if sent.method == http.MethodGet {
					sent.method = http.MethodHead
					p.run(t, []row{{"HEAD " + sent.path, sent, answer}})
				}
			}
		})
	}
}

func TestEveryConsoleFormRefusesOtherSites(t *testing.T) {
	p, routes := newPortalWithEveryRoute(t)
	jar := p.signedIn(access.Admin)
	for _, route := range routes {
		if path, ok := strings.CutPrefix(route, "POST /console"); ok {
			sent := request{path: "/console" + path, form: url.Values{}, jar: jar, headers: headers{"Sec-Fetch-Site": "cross-site"}}
			p.run(t, []row{{route, sent, want{status: 403, has: texts("another site")}}})
		}
	}
}

func TestLosingARoleTakesEffectAtOnce(t *testing.T) {
	p := newPortal(t, setup{})
	p.addOperator("grace@example.com", access.Admin)
	ada := p.addOperator("ada@example.com", access.Admin)
	api := request{method: http.MethodPost, path: "/status/maintenance/clear", token: p.jwt(ada)}
	console := request{path: "/console/pause", jar: p.signIn(ada)}
	p.run(t, []row{{"an admin's JWT", api, want{status: 200}}, {"an admin's session", console, want{status: 200}}})
	must(t, p.auth.SetRole(t.Context(), host(), ada.email, access.Maintainer))
	p.run(t, []row{{"a demoted JWT", api, want{status: 403}}, {"a demoted session", console, want{status: 403}}})
	must(t, p.auth.RemoveUser(t.Context(), host(), ada.email))
	p.run(t, []row{{"a removed JWT", api, want{status: 401}}, {"a removed session", console, want{status: 303}}})
}

// isPolled reports that a script asks for the path, which must not be sent to sign in.
func isPolled(path string) bool {
	return path == "/console/overview" || path == "/console/dependencies/live" || path == "/console/replicas/live"
}
