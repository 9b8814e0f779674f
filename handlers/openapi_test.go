package handlers_test

import (
	"encoding/json"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/statusportal/portal/domain/access"
)

func TestAnySiteMayReadTheOpenAPIDocument(t *testing.T) {
	p := newPortal(t, setup{base: "https://example.test/ops/status"})
	const path = "/ops/status/openapi.json"
	etag := p.do(request{path: path}).check(t, want{
		status: 200, has: texts(`"servers":[{"url":"https://example.test/ops/status"}]`), lacks: texts(`"traits"`),
		headers: headers{"Content-Type": "application/json", "Access-Control-Allow-Origin": "*", "Set-Cookie": ""},
	}).header.Get("ETag")
	p.run(t, []row{
		{"unchanged", request{path: path, headers: headers{"If-None-Match": etag}}, want{status: 304}},
		{"compressed", request{path: path, headers: headers{"Accept-Encoding": "gzip"}}, want{status: 200, headers: headers{"Content-Encoding": "gzip"}}},
	})
}

// TestTheOpenAPIDocumentHasEveryRouteWithItsRole goes by whoMayCall, which
// [TestEveryRouteHasARule] holds to the router.
func TestTheOpenAPIDocumentHasEveryRouteWithItsRole(t *testing.T) {
	documented, rules := documentedRoles(t), whoMayCall()
	for _, route := range slices.Sorted(maps.Keys(rules)) {
		_, hasTwin := rules[strings.Replace(route, " ", " /api/v1", 1)]
		if hasTwin || isForPeople(route) {
			continue
		}
		// The gate takes every method, for which OpenAPI has no word.
		key := shapeOf(strings.Replace(route, "echo_route_not_found", http.MethodGet, 1))
		if role, ok := documented[key]; !ok {
			t.Errorf("%s is not in internal/openapi/spec", route)
		} else if role != rules[route].least {
			t.Errorf("%s is documented for %q, but is for %q", route, role, rules[route].least)
		}
		delete(documented, key)
	}
	for route := range documented {
		t.Errorf("%s is documented, but is no route", route)
	}
}

// isForPeople reports that a route is a page, its form or its asset.
func isForPeople(route string) bool {
	_, path, _ := strings.Cut(route, " ")
	return strings.HasPrefix(path, "/console") || strings.HasPrefix(path, "/static/") || route == "GET /unsubscribe/:token" ||
		slices.Contains(texts("/", "/logo", "/history", "/incidents/:id", "/subscribe", "/subscribe/confirm/:token", "/subscription/:token"), path)
}

func documentedRoles(t *testing.T) map[string]access.Role {
	t.Helper()
	var document struct {
		Paths map[string]map[string]struct {
			Role access.Role `json:"x-role"`
		}
	}
	must(t, json.Unmarshal([]byte(newPortal(t, setup{}).do(request{path: "/openapi.json"}).body), &document))
	roles := map[string]access.Role{}
	for path, operations := range document.Paths {
		for method, operation := range operations {
			roles[shapeOf(strings.ToUpper(method)+" "+path)] = operation.Role
		}
	}
	return roles
}

var segmentWithParameter = regexp.MustCompile(`/[:{][^/]+`)

// shapeOf hides how Echo and OpenAPI write a parameter.
func shapeOf(route string) string { return segmentWithParameter.ReplaceAllString(route, "/*") }
