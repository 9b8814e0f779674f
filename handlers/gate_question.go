package handlers

import (
	"net/http"
	"net/url"
	"strings"

	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/domain/status"
)

// A gateQuestion is what a proxy asks of /gate.
type gateQuestion struct {
	status.Request

	// deny403 is for nginx, which passes on neither a 503 nor a body.
	deny403 bool
}

func parseGateQuestion(request *http.Request) (gateQuestion, error) {
	method, err := forwarded(request.Header, "X-Forwarded-Method")
	if err != nil {
		return gateQuestion{}, err
	}
	uri, err := forwarded(request.Header, "X-Forwarded-Uri")
	if err != nil {
		return gateQuestion{}, err
	}
	path, ok := originForm(uri)
	if !ok {
		return gateQuestion{}, fault.New(fault.Malformed, "X-Forwarded-Uri must be a path that starts with /, or an absolute URL.")
	}
	asked := gateQuestion{Request: status.Request{Method: method, Path: path}}
	if !asked.readQuery(request.URL.RawQuery) {
		return gateQuestion{}, fault.New(fault.Malformed,
			"The gate's query takes only scope and deny=403, each once. The proxy must not append the client's query to it.")
	}
	return asked, nil
}

// forwarded returns a header's only value. Of two, on separate lines or joined
// with ", ", one is the client's, and nothing says which.
func forwarded(header http.Header, name string) (string, error) {
	values := header[name]
	if len(values) != 1 || values[0] == "" || strings.Contains(values[0], " ") {
		return "", fault.New(fault.Malformed, "Send X-Forwarded-Method and X-Forwarded-Uri, each with exactly one value.")
	}
	return values[0], nil
}

// originForm drops the scheme and host of an absolute URL, which the gate would
// take for the path's first segments. url.Parse would refuse or respell paths
// that a proxy passes on as they are.
func originForm(uri string) (path string, ok bool) {
	if uri[0] == '/' || uri == "*" {
		return uri, true
	}
	scheme, rest, _ := strings.Cut(uri, "://")
	if !strings.EqualFold(scheme, "http") && !strings.EqualFold(scheme, "https") {
		return "", false
	}
	if hostEnd := strings.IndexAny(rest, `/\?#`); hostEnd >= 0 {
		return rest[hostEnd:], hostEnd > 0
	}
	return "/", rest != ""
}

// readQuery reports whether it understood every parameter: a mistyped one would
// otherwise leave a scope unguarded. Unlike url.ParseQuery, it allocates no map.
func (q *gateQuestion) readQuery(query string) bool {
	hasScope := false
	for parameter := range strings.SplitSeq(query, "&") {
		escaped, isScope := strings.CutPrefix(parameter, "scope=")
		switch {
		case parameter == "":
		case parameter == "deny=403" && !q.deny403:
			q.deny403 = true
		case isScope && !hasScope:
			scope, err := url.QueryUnescape(escaped)
			if err != nil {
				return false
			}
			q.Scope, hasScope = scope, true
		default:
			return false
		}
	}
	return true
}
