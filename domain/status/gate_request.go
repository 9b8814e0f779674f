package status

import (
	"cmp"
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

// Allows reports whether a request may pass. It looks at the path only for a
// write while something is locked. It fails if the explicit scope does not exist.
func (g *Gate) Allows(request Request) (bool, error) {
	explicit, err := g.explicitScope(request.Scope)
	if err != nil {
		return false, err
	}
	if !g.Locks() || isRead(request.Method) || request.Admin {
		return true, nil
	}
	locked, exemption := g.place(target(request.Path), g.readOnly || (explicit != nil && explicit.locked))
	return !locked || exemption != "", nil
}

// Request is [Gate.Allows] with the reason.
func (g *Gate) Request(request Request) (Verdict, error) {
	if allowed, err := g.Allows(request); !allowed {
		return Verdict{}, err
	}
	if _, exemption := g.place(target(request.Path), true); exemption != "" {
		return Verdict{Allowed: true, BypassReason: exemption}, nil
	}
	if isRead(request.Method) {
		return Verdict{Allowed: true, BypassReason: ReadOnlyMethod}, nil
	}
	if toAnyone, _ := g.Allows(Request{Method: request.Method, Path: request.Path, Scope: request.Scope}); !toAnyone {
		return Verdict{Allowed: true, BypassReason: AdminOverride}, nil
	}
	return Verdict{Allowed: true}, nil
}

func isRead(method string) bool { return method == "GET" || method == "HEAD" || method == "OPTIONS" }

// Refusal explains why [Gate.Request] refused a request, and for how long from now.
func (g *Gate) Refusal(request Request, now time.Time) Refusal {
	var owners []*gateScope
	if explicit, _ := g.explicitScope(request.Scope); explicit != nil && explicit.locked && explicit != g.all {
		owners = append(owners, explicit)
	}
	for r := range target(request.Path).routes {
		g.owns(r, r.afterAPIPrefix(), func(scope *gateScope) bool {
			owners = append(owners, scope)
			return false
		})
	}
	named := g.all
	if len(owners) > 0 {
		named = slices.MinFunc(owners, func(a, b *gateScope) int { return cmp.Compare(a.rank, b.rank) })
	}

	return Refusal{
		Type:              "about:blank",
		Title:             "Service Unavailable",
		Status:            httpUnavailable,
		Detail:            named.blocker,
		ErrorCode:         "SERVICE_UNAVAILABLE",
		State:             g.view.State,
		Scope:             named.id,
		Retryable:         true,
		RetryAfterSeconds: g.retryAfter(now, owners...),
		Remediation:       "Nothing was changed. Send the request again after the time in Retry-After; reads still work.",
	}
}

// place reports whether a write is locked, either already or by any route of its path.
// If it is, place also returns the exemption that every route has, or "".
func (g *Gate) place(path target, already bool) (locked bool, exemption BypassReason) {
	locked, exemption = already, StatusOrHealthRoute
	for r := range path.routes {
		name := r.afterAPIPrefix()
		locked = locked || g.owns(r, name, anyScope)
		switch {
		case r.dotted || exemption == "":
			exemption = ""
		case !locked && !r.ambiguous:
			return false, "" // No other route can lock it.
		case isStatusRoute(r, name): // It keeps the exemption of the routes before it.
		case g.exempt.matches(r, 0, formatSuffix, anyScope):
			exemption = ExemptPath
		default:
			exemption = ""
		}
	}
	return locked, exemption
}

func isStatusRoute(r *route, name int) bool {
	const size = len("status")
	segment := r.segment(name)
	return len(segment) >= size && (string(segment[:size]) == "status" || string(segment[:size]) == "health") &&
		(len(segment) == size || r.endsInFormat(name, size))
}

// owns reports whether a route belongs to a locked scope that is wanted. Segment name may be a scope's id.
func (g *Gate) owns(r *route, name int, wanted func(*gateScope) bool) bool {
	return g.names.matches(r, name, anySuffix, wanted) || g.paths.matches(r, 0, anySuffix, wanted)
}

func anyScope(*gateScope) bool { return true }
