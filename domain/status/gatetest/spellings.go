package gatetest

import (
	"slices"
	"strings"

	"github.com/statusportal/portal/domain/status"
)

// scopeSpellings are for a pause of trading and of withdrawals, which refuse with these answers.
func scopeSpellings(trading, withdrawals Answer) []Case {
	long := strings.Repeat("x", 2000)
	return slices.Concat(
		// By name.
		posts(trading, "/trading", "/trading/", "/trading/orders/7", "/api/trading", "/v2/trading", "/api/v10/trading/x",
			"/TRADING", "/Api/V1/Trading", "//trading", "/api//v1///trading//", "/%74rading", "/%54RADIN%47",
			"/%61pi/%761/trading", "/api%2Fv1%2ftrading", "/trading;jsessionid=1", "/api;a/v1;b=2/trading;c/x",
			"/;x/trading", "/trading%3Bx", "/trading.json", "/trading.JSON/", "/trading%2Ejson", "/trading.tar.gz", "/trading.php/7",
			"/trading.json;v=1", "/trading?x=1", "/trading?next=/status", "/trading#top", `/api\trading`,
			"/api%5Ctrading", "/trading/%zz", "/trading/100%", "/trading/status", "/trading/"+long),
		// By configured path.
		posts(trading, "/orders", "/orders/7/items", "/ORDERS.xml", "/legacy/buy.php", "/legacy/buy.php/7", "/legacy/buy",
			"/b%C3%B6rse", "/B%C3%96RSE/x", "/orders/cancelled"),
		posts(withdrawals, "/accounts/7/withdraw", "/accounts/a.b/withdraw.json", "/accounts//7//withdraw/now",
			"/accounts/%237/withdraw", "/accounts/a%2Fb/withdraw", "/accounts/a%5Cb/withdraw", "/accounts/%3B7/withdraw",
			"/accounts/a%3Fb/withdraw", "/accounts/"+long+"/withdraw"),
		// Before or after dot segments are resolved.
		posts(trading, "/./trading", "/x/../trading", "/trading/../x", "/../../trading", "/status/../trading",
			"/health/%2e%2E/orders", "/status/..;/trading", "/status%2F..%2Ftrading", `/status\..\trading`,
			"/api/./v1/trading", "/orders/cancel/../7", "/orders/cancel/.", "/a/b/c/d/e/../../../../../trading",
			"/a/b/c/%2E%2e/%2e%2E/%2E%2E/trading", `/a/b/c\..\..\..\trading`),
		// Near misses.
		posts(unblocked(), "/", "/api", "/api/v1", "/tradingview", "/trading-desk", "/trad", "/x/trading", "/v1/api/trading",
			"/api/api/trading", "/v/trading", "/v1beta/trading", "/apiv1/trading", "/x?next=/trading", "/x;/y;trading",
			"/%2574rading", "/ordersx", "/api/orders", "/accounts/7", "/accounts/withdraw",
			"/accounts/7/8/withdraw", "/x/../y", "/B%C3%9CRO/%FF", "/a/b/c/d/e/../trading", "/..", "/%", "/%7", "/"+long),
	)
}

// exemptSpellings are for a lock on everything, which refuses with this answer.
func exemptSpellings(locked Answer) []Case {
	return slices.Concat(
		posts(allowed(status.StatusOrHealthRoute), "/status", "/health", "/status/", "/health/ready", "/api/status",
			"/v3/health", "/api/v1/status/maintenance/clear", "/STATUS", "//status", "/%73tatus", "/status;x=1",
			"/status.json", "/status?x=../y", "/status/...", "/status/a%2Fb"),
		posts(allowed(status.ExemptPath), "/auth/login", "/auth/login/totp", "/AUTH//Login.json", "/auth/%6Cogin;x",
			"/hooks/bank/events", "/hooks/%23ops/events", "/orders/cancel", "/rpc/orders.list"),
		posts(locked, "/statuses", "/status-page", "/healthz", "/x/status", "/api/v1/x/health", "/status.example/x",
			"/x?/status", "/x;/status", "/auth", "/auth/logins", "/api/auth/login", "/hooks/events", "/rpc/orders.create",
			"/status.update", "/api/health.reset", "/auth/login.reset"),
		// A path with dot segments is never exempt.
		posts(locked, "/status/..", "/status/.", "/./status", "/x/../status", "/status/%2e%2e/x", "/auth/login/../x",
			"/auth/./login", `/status/..\x`),
		// Nor is one that only some servers take for an exempt path.
		posts(locked, "/#/status", "/api#/status", "/%23/status", "/status%23x", `/status\x`, "/status%2Fx", "/status%3Bx"),
	)
}
