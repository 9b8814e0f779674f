// Package openapitest holds traffic to the portal's OpenAPI document. Only tests
// import it, which keeps the validator out of the binary.
package openapitest

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/routers"

	"github.com/statusportal/portal/internal/openapi"
)

// A Contract is the document, ready to check traffic against. It is safe for concurrent use.
type Contract struct {
	Document *openapi3.T
	// Operations are all that it has, ordered by path.
	Operations []*Operation
}

// An Operation is one method of one path.
type Operation struct {
	*routers.Route

	// pattern matches the end of a path, and captures the parameters by name.
	pattern *regexp.Regexp
}

// Load reads the document that the portal serves.
func Load() (*Contract, error) {
	text, err := openapi.Document("https://status.acme.example")
	if err != nil {
		return nil, err
	}
	document, err := openapi3.NewLoader().LoadFromData(text)
	if err != nil {
		return nil, err
	}
	contract := &Contract{Document: document}
	for _, path := range slices.Sorted(maps.Keys(document.Paths.Map())) {
		item := document.Paths.Value(path)
		for method, operation := range item.Operations() {
			route := &routers.Route{Spec: document, Path: path, PathItem: item, Method: method, Operation: operation}
			contract.Operations = append(contract.Operations, &Operation{Route: route, pattern: patternOf(path)})
		}
	}
	return contract, nil
}

// patternOf ignores what comes before a path: any sub-path, and the optional /api/v1.
func patternOf(path string) *regexp.Regexp {
	quoted := regexp.QuoteMeta(strings.TrimPrefix(path, "/api/v1"))
	return regexp.MustCompile(strings.NewReplacer(`\{`, "(?P<", `\}`, ">[^/]+)").Replace(quoted) + "/?$")
}

// find returns the operation that matches the most of a path, or nil.
func (c *Contract) find(method, path string) (found *Operation, parameters map[string]string) {
	var longest []string
	for _, operation := range c.Operations {
		if operation.Method != method {
			continue
		}
		if match := operation.pattern.FindStringSubmatch(path); match != nil && (found == nil || len(match[0]) > len(longest[0])) {
			found, longest = operation, match
		}
	}
	parameters = map[string]string{}
	for i := 1; i < len(longest); i++ {
		parameters[found.pattern.SubexpNames()[i]] = longest[i]
	}
	return found, parameters
}
