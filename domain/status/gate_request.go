package status

import (
	"path"
	"slices"
	"time"
)

// StateHeader carries the state on every answer that a gate has seen.
const StateHeader = "X-Trellis-System-Status"

// routeBuffer is the longest path that is judged without allocating.
const routeBuffer = 192

// A Request is what the request gate judges.
type Request struct {
	Method string
	// Path is as the client sent it: escaped, with or without a query.
	Path string
	// Scope is one more scope that the request belongs to; empty for none.
	Scope string
	Admin bool
}

// A BypassReason says why no lock applied to a request.
type BypassReason string

// The reasons, in the order in which they are tried.
const (
	StatusOrHealthRoute BypassReason = "status_or_health_route"
	ExemptPath          BypassReason = "exempt_path"
	ReadOnlyMethod      BypassReason = "read_only_method"
	AdminOverride       BypassReason = "admin_override"
)

// A Verdict is the request gate's answer. The zero Verdict refuses.
type Verdict struct {
	Allowed bool
	// BypassReason is empty for a write that nothing blocks.
	BypassReason BypassReason
}

// A Refusal is the problem document (RFC 7807) for a refused write.
type Refusal struct {
	Type              string `json:"type"`
	Title             string `json:"title"`
	Status            int    `json:"status"`
	Detail            string `json:"detail"`
	ErrorCode         string `json:"errorCode"`
	State             State  `json:"state"`
	Scope             string `json:"scope"`
	Retryable         bool   `json:"retryable"`
	RetryAfterSeconds int    `json:"retryAfterSeconds"`
	Remediation       string `json:"remediation"`
}

// Request judges a request. It fails if the explicit scope does not exist.
func (g *Gate) Request(request Request) (Verdict, error) {
	explicit, err := g.explicitScope(request.Scope)
	if err != nil {
		return Verdict{}, err
	}
	target := appendRoute(make(route, 0, routeBuffer), request.Path)
	dotted := target.hasDotSegment()

	switch {
	case !dotted && isStatusRoute(target):
		return Verdict{Allowed: true, BypassReason: StatusOrHealthRoute}, nil
	case !dotted && matchesAny(g.exempt, target):
		return Verdict{Allowed: true, BypassReason: ExemptPath}, nil
	case request.Method == "GET" || request.Method == "HEAD" || request.Method == "OPTIONS":
		return Verdict{Allowed: true, BypassReason: ReadOnlyMethod}, nil
	case !g.readOnly && !slices.ContainsFunc(g.scopes[:g.paused], owns(explicit, target, dotted)):
		return Verdict{Allowed: true}, nil
	case request.Admin:
		return Verdict{Allowed: true, BypassReason: AdminOverride}, nil
	default:
		return Verdict{}, nil
	}
}

// Refusal explains why [Gate.Request] refused a request, and for how long from now.
func (g *Gate) Refusal(request Request, now time.Time) Refusal {
	target := appendRoute(nil, request.Path)
	ownsRequest := owns(NormalizeID(request.Scope), target, target.hasDotSegment())
	var owners []string
	for _, scope := range g.scopes {
		if ownsRequest(scope) {
			owners = append(owners, scope.id)
		}
	}
	owners = append(owners, AllScope)

	return Refusal{
		Type:              "about:blank",
		Title:             "Service Unavailable",
		Status:            httpUnavailable,
		Detail:            g.blocker(owners[0]),
		ErrorCode:         "SERVICE_UNAVAILABLE",
		State:             g.view.State,
		Scope:             owners[0],
		Retryable:         true,
		RetryAfterSeconds: g.retryAfter(owners, now),
		Remediation:       "Nothing was changed. Send the request again after the time in Retry-After; reads still work.",
	}
}

func isStatusRoute(target route) bool {
	target = target.withoutAPIPrefix()
	_, isStatus := target.startsWith("status")
	_, isHealth := target.startsWith("health")
	return isStatus || isHealth
}

// owns returns the test of whether a write belongs to a scope. A path with dot
// segments belongs to what it names both before and after they are resolved.
func owns(explicit string, target route, dotted bool) func(gateScope) bool {
	return func(scope gateScope) bool {
		return scope.id == explicit || scope.names(target) || (dotted && scope.names(route(path.Clean(string(target)))))
	}
}

func (s gateScope) names(target route) bool {
	_, byName := target.withoutAPIPrefix().startsWith(s.id)
	return byName || matchesAny(s.paths, target)
}
