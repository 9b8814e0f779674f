package handlers_test

import (
	"testing"

	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/service"
)

func askJobGate(body string) request { return request{path: "/gate/job", body: body} }

func decided(action status.JobAction, has ...string) want {
	return want{status: 200, has: append(has, `"decision":"`+string(action)+`"`), headers: headers{"Cache-Control": "no-store"}}
}

func TestJobGate(t *testing.T) {
	p := newPortalWithTradingPaused(t, setup{})
	p.run(t, []row{
		{"in the paused scope", askJobGate(`{"jobType":"trading.match"}`), decided(status.Defer, `"resolvedScope":"trading"`, `"retryAfterSeconds":60`)},
		{"put in it", askJobGate(`{"jobType":"email.send","scope":"Trading"}`), decided(status.Defer, `"state":"paused"`)},
		{"outside it", askJobGate(`{"jobType":"email.send"}`), decided(status.Execute, `"retryAfterSeconds":null`)},
		{"recovery", askJobGate(`{"jobType":"trading.repair","isEssentialRecovery":true}`), decided(status.Execute)},
		{"no type", askJobGate(`{"scope":"trading"}`), invalid("jobType")},
		{"a mistyped scope", askJobGate(`{"jobType":"x","scope":"tradng"}`), invalid("scope", "trading")},
		{"a mistyped field", askJobGate(`{"jobType":"x","scop":"trading"}`), invalid("scop", "isEssentialRecovery")},
		{"a wrong type", askJobGate(`{"jobType":"x","isEssentialRecovery":"yes"}`), invalid("isEssentialRecovery", "true or false")},
		{"a scope in the query", request{path: "/gate/job?scope=trading", body: `{"jobType":"x"}`}, want{status: 400, has: texts("no query")}},
	})

	p.submit(service.Resume{Scope: "trading"})
	p.submit(service.Degrade{ComponentID: "cache", Reason: "Slow"})
	p.run(t, []row{{"degraded", askJobGate(`{"jobType":"trading.match"}`), decided(status.ExecuteWithBackoff, `"delayMs":2000`)}})
}
