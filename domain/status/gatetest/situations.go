package gatetest

import (
	"slices"
	"time"

	"github.com/statusportal/portal/domain/redact"
	"github.com/statusportal/portal/domain/status"
)

// Situations returns the table, with every start and end counted from now.
func Situations(now time.Time) []Situation {
	const open = 0
	reason := redact.New(redact.Known{}).Redact("Planned work")
	in := func(seconds time.Duration) time.Time {
		if seconds == 0 {
			return time.Time{}
		}
		return now.Add(seconds * time.Second)
	}
	pause := func(scope string, end time.Duration) status.Change {
		return status.PauseScope{Scope: scope, Reason: reason, ExpiresAt: in(end)}
	}
	window := func(start, end time.Duration) status.Change {
		return status.SetMaintenance{Reason: reason, StartsAt: in(start), EndsAt: in(end)}
	}

	return []Situation{
		{
			Name:  "nothing locks",
			State: status.Degraded,
			Changes: []status.Change{
				window(3600, 7200),
				status.SetMaintenance{Reason: reason, Blocking: new(false)},
				status.DeclareDegradation{Component: "trading", Reason: reason, Impact: status.MajorOutage},
			},
			Cases: posts(unblocked(), "/trading", "/x"),
		},
		{
			Name:  "operational",
			State: status.Operational,
			Cases: slices.Concat(
				posts(unblocked(), "/trading", "/x"),
				asAdmin(posts(unblocked(), "/trading")),
				inScope("all", posts(unblocked(), "/x")),
				methods(allowed(status.StatusOrHealthRoute), "/status", "GET", "POST"),
				methods(allowed(status.ExemptPath), "/auth/login", "GET", "POST"),
				methods(allowed(status.ReadOnlyMethod), "/trading", "GET"),
				inScope("tradng", methods(Answer{Invalid: true}, "/x", "GET", "POST")),
				inScope("tradng", asAdmin(posts(Answer{Invalid: true}, "/x", "/status"))),
			),
		},
		{
			Name:    "two scopes paused",
			State:   status.Paused,
			Changes: []status.Change{pause("trading", 600), pause("withdrawals", open)},
			Cases: slices.Concat(
				scopeSpellings(refused("trading", 600), refused("withdrawals", 60)),
				methods(allowed(status.ReadOnlyMethod), "/trading", "GET", "HEAD", "OPTIONS"),
				methods(refused("trading", 600), "/trading", "PUT", "PATCH", "DELETE", "TRACE", "PROPFIND", "get"),
				posts(unblocked(), "/payments", "/checkout"),
				posts(refused("trading", 600), "/checkout/trade"),
				posts(allowed(status.ExemptPath), "/orders/cancel"),
				asAdmin(posts(allowed(status.AdminOverride), "/trading")),
				asAdmin(posts(unblocked(), "/payments")),
				inScope("Trading", posts(refused("trading", 600), "/x", "/payments", "/withdrawals")),
				inScope("payments", posts(refused("trading", 600), "/trading")),
				inScope("payments", posts(unblocked(), "/x")),
				inScope("trading", posts(allowed(status.StatusOrHealthRoute), "/status")),
			),
		},
		{
			Name:    "a low-impact scope paused",
			State:   status.Degraded,
			Changes: []status.Change{pause("defi", 90)},
			Cases:   slices.Concat(posts(refused("defi", 90), "/api/v1/defi/swap"), posts(unblocked(), "/oracle")),
		},
		{
			Name:    "all paused",
			State:   status.Paused,
			Changes: []status.Change{pause("all", open), pause("trading", 900), pause("defi", 10)},
			Cases: slices.Concat(
				posts(refused("all", 60), "/", "/x"),
				posts(refused("trading", 900), "/trading"),
				posts(refused("defi", 60), "/defi"),
				asAdmin(posts(allowed(status.AdminOverride), "/x")),
			),
		},
		{
			Name:    "open-ended maintenance of one scope",
			State:   status.Maintenance,
			Changes: []status.Change{status.SetMaintenance{Reason: reason, AffectedScopes: []string{"trading"}}},
			Cases: slices.Concat(
				exemptSpellings(refused("all", 300)),
				posts(refused("payments", 300), "/payments"),
				methods(allowed(status.ReadOnlyMethod), "/status/../x", "GET"),
				asAdmin(posts(allowed(status.AdminOverride), "/x")),
				asAdmin(posts(allowed(status.ExemptPath), "/auth/login")),
			),
		},
		{
			Name:    "a chain of windows and a longer pause",
			State:   status.Maintenance,
			Changes: []status.Change{window(0, 600), window(600, 1200), window(1201, 1800), pause("payments", 3600)},
			Cases:   slices.Concat(posts(refused("all", 1200), "/x"), posts(refused("payments", 3600), "/checkout")),
		},
	}
}
