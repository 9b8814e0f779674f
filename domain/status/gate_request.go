package status

import "time"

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

// Allows reports whether a request may pass. It looks at the path only for a
// write while something is locked. It fails if the explicit scope does not exist.
func (g *Gate) Allows(request Request) (bool, error) {
	blocked, err := g.blocks(&request)
	return err == nil && (!blocked || request.Admin || g.exemption(target(request.Path)) != ""), err
}

// Request is [Gate.Allows] with the reason.
func (g *Gate) Request(request Request) (Verdict, error) {
	if allowed, err := g.Allows(request); !allowed {
		return Verdict{}, err
	}
	reason := g.exemption(target(request.Path))
	if reason == "" && isRead(request.Method) {
		reason = ReadOnlyMethod
	} else if blocked, _ := g.blocks(&request); reason == "" && blocked {
		reason = AdminOverride
	}
	return Verdict{Allowed: true, BypassReason: reason}, nil
}

// blocks reports whether a lock covers a request, before any bypass.
func (g *Gate) blocks(request *Request) (_ bool, err error) {
	var explicit string
	if request.Scope != "" {
		if explicit, err = g.explicitScope(request.Scope); err != nil {
			return false, err
		}
	}
	if (!g.readOnly && g.paused == 0) || isRead(request.Method) {
		return false, nil
	}
	return g.readOnly || anyOwns(g.scopes[:g.paused], explicit, target(request.Path)), nil
}

func isRead(method string) bool { return method == "GET" || method == "HEAD" || method == "OPTIONS" }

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
	for r, dotted := range path.routes {
		switch {
		case dotted:
			return ""
		case isStatusRoute(r):
		case matchesAny(g.exempt, r, formatSuffix):
			reason = ExemptPath
		default:
			return ""
		}
	}
	return reason
}

func isStatusRoute(r route) bool {
	r = r.withoutAPIPrefix()
	_, isStatus := r.startsWith("status", formatSuffix)
	_, isHealth := r.startsWith("health", formatSuffix)
	return isStatus || isHealth
}

// anyOwns reports whether a write belongs to one of the scopes.
func anyOwns(scopes []gateScope, explicit string, path target) bool {
	for r := range path.routes {
		unprefixed := r.withoutAPIPrefix()
		for i := range scopes {
			scope := &scopes[i]
			if _, named := unprefixed.startsWith(scope.id, anySuffix); named || scope.id == explicit || matchesAny(scope.paths, r, anySuffix) {
				return true
			}
		}
	}
	return false
}
