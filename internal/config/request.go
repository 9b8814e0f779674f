package config

import (
	"net/http"
	"strings"

	"go.yaml.in/yaml/v3"
	"golang.org/x/net/http/httpguts"

	"github.com/statusportal/portal/internal/probe"
)

func readRequest(keys probeKeys) probe.Request {
	method := choice(keys.of("method", probe.HTTP), "", "get", "head", "post", "put", "patch", "delete", "options")
	body, _ := keys.of("body", probe.HTTP).text()
	return probe.Request{
		Method:         strings.ToUpper(method),
		Headers:        readHeaders(keys.of("headers", probe.HTTP)),
		Body:           body,
		StopAtRedirect: !keys.of("followRedirects", probe.HTTP).boolean(true),
	}
}

func readHeaders(v value) map[string]string {
	fields := v.mapping()
	if len(fields.entries) == 0 {
		return nil
	}
	headers := make(map[string]string, len(fields.entries))
	for _, entry := range fields.entries {
		field, name := fields.key(entry.key.Value), http.CanonicalHeaderKey(entry.key.Value)
		text, ok := field.scalar("text")
		_, repeated := headers[name]
		switch {
		case !httpguts.ValidHeaderFieldName(name):
			v.doc.report(entry.key.Line, "%s in %s is not the name of a header", quote(entry.key.Value), v.path)
		case repeated:
			field.report("is given twice; header names ignore case")
		case !httpguts.ValidHeaderFieldValue(text):
			field.report("must be one line of text, without control characters")
		case ok:
			headers[name] = text
		}
	}
	return headers
}

// readStatuses reads one status or a list of them.
func readStatuses(v value) []int {
	if !v.given() {
		return nil
	}
	entries := []value{v}
	if v.node.Kind == yaml.SequenceNode {
		entries = v.list()
	}
	var statuses []int
	for _, entry := range entries {
		statuses = append(statuses, entry.integer(http.StatusOK, http.StatusOK, 599))
	}
	return statuses
}
