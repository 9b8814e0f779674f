package status

import (
	"slices"
	"time"
)

// StateHeader carries the state on every answer that a gate has seen.
const StateHeader = "X-Trellis-System-Status"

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
	if reason := g.exemption(target(request.Path)); reason != "" {
		return Verdict{Allowed: true, BypassReason: reason}, nil
	}

	switch {
	case request.Method == "GET" || request.Method == "HEAD" || request.Method == "OPTIONS":
		return Verdict{Allowed: true, BypassReason: ReadOnlyMethod}, nil
	case !g.readOnly && !anyOwns(g.scopes[:g.paused], explicit, target(request.Path)):
		return Verdict{Allowed: true}, nil
	case request.Admin:
		return Verdict{Allowed: true, BypassReason: AdminOverride}, nil
	default:
		return Verdict{}, nil
	}
}

// Refusal explains why [Gate.Request] refused a request, and for how long from now.
func (g *Gate) Refusal(request Request, now time.Time) Refusal {
	explicit := NormalizeID(request.Scope)
	var owners []string
	for i, scope := range g.scopes {
		if anyOwns(g.scopes[i:i+1], explicit, target(request.Path)) {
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

// exemption returns why no lock applies to a path, or "" if one may.
func (g *Gate) exemption(path target) BypassReason {
	reason := StatusOrHealthRoute
	for r := range path.routes {
		switch {
		case r.hasDotSegment():
			return ""
		case isStatusRoute(r):
		case matchesAny(g.exempt, r):
			reason = ExemptPath
		default:
			return ""
		}
	}
	return reason
}

func isStatusRoute(r route) bool {
	r = r.withoutAPIPrefix()
	_, isStatus := r.startsWith("status")
	_, isHealth := r.startsWith("health")
	return isStatus || isHealth
}

// anyOwns reports whether a write belongs to one of the scopes.
func anyOwns(scopes []gateScope, explicit string, path target) bool {
	if len(scopes) == 0 {
		return false
	}
	for r := range path.routes {
		if slices.ContainsFunc(scopes, func(s gateScope) bool { return s.id == explicit || s.names(r) }) {
			return true
		}
	}
	return false
}

func (s gateScope) names(r route) bool {
	_, byName := r.withoutAPIPrefix().startsWith(s.id)
	return byName || matchesAny(s.paths, r)
}
