package status_test

import (
	"testing"
	"time"

	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/domain/status/gatetest"
)

func judge(gate *status.Gate, request status.Request, now time.Time) gatetest.Answer {
	verdict, err := gate.Request(request)
	answer := gatetest.Answer{Verdict: verdict, Invalid: fieldAtFault(err) == "scope"}
	if err == nil && !verdict.Allowed {
		refusal := gate.Refusal(request, now)
		answer.Scope, answer.RetryAfterSeconds = refusal.Scope, refusal.RetryAfterSeconds
	}
	return answer
}

// gateOf builds the gate as a client does, from the view's JSON.
func gateOf(t *testing.T, situation gatetest.Situation) *status.Gate {
	t.Helper()
	view, err := situation.View(epoch)
	if err != nil {
		t.Fatal(err)
	}
	return status.NewGate(fromJSON[*status.PublicView](t, toJSON(t, view)), gatetest.Catalog().Routes())
}

func TestRequestGate(t *testing.T) {
	for _, situation := range gatetest.Situations(epoch) {
		t.Run(situation.Name, func(t *testing.T) {
			gate := gateOf(t, situation)
			equal(t, "state", gate.View().State, situation.State)
			for _, c := range situation.Cases {
				t.Run(c.Name(), func(t *testing.T) { equal(t, "answer", judge(gate, c.Request, epoch), c.Want) })
			}
		})
	}
}

func TestRequestGateAllocatesNothingForWhatItAllows(t *testing.T) {
	for _, situation := range gatetest.Situations(epoch) {
		gate := gateOf(t, situation)
		for _, c := range situation.Cases {
			if !c.Want.Allowed {
				continue
			}
			if c.Request.Scope == "" {
				c.Request.Scope = " Oracle "
			}
			if allocations := gatetest.FewestAllocations(func() { _, _ = gate.Request(c.Request) }); allocations > 0 {
				t.Errorf("%s: %.60s allocates %v times", situation.Name, c.Name(), allocations)
			}
		}
	}
}

func TestPatternsThatStartAlikeAreAllTried(t *testing.T) {
	view := &status.PublicView{
		Scopes: []string{"cards", "loans", "open"},
		PausedScopes: []status.PauseView{
			{Scope: "loans", ExpiresAt: new(epoch.Add(time.Minute))},
			{Scope: "cards", ExpiresAt: new(epoch.Add(time.Hour))},
		},
	}
	gate := status.NewGate(view, status.Routes{Scopes: map[string][]string{
		"cards": {"/bank/*/block", "/bank/v1.2/limit"},
		"loans": {"/bank/me/repay", "/bank/me/block", "/bank/v1/rate"},
		"open":  {"/bank"},
	}})
	for path, want := range map[string]gatetest.Answer{
		"/bank/you/block":  {Scope: "cards", RetryAfterSeconds: 3600},
		"/bank/me/repay":   {Scope: "loans", RetryAfterSeconds: 60},
		"/bank/me/block":   {Scope: "loans", RetryAfterSeconds: 3600},
		"/bank/v1.2/limit": {Scope: "cards", RetryAfterSeconds: 3600},
		"/bank/v1.2/rate":  {Scope: "loans", RetryAfterSeconds: 60},
		"/bank/you/repay":  {Verdict: status.Verdict{Allowed: true}},
		"/bank/v1/limit":   {Verdict: status.Verdict{Allowed: true}},
	} {
		equal(t, path, judge(gate, status.Request{Method: "POST", Path: path}, epoch), want)
	}
}

func TestRefusalDocument(t *testing.T) {
	gate := newPortal(t, pauseUntil("defi", minute(10))).gate()
	refusal := gate.Refusal(status.Request{Method: "POST", Path: "/defi"}, minute(4))
	equal(t, "problem", fromJSON[map[string]any](t, toJSON(t, refusal)), map[string]any{
		"type": "about:blank", "title": "Service Unavailable", "status": 503.0, "detail": "We have paused DeFi.",
		"errorCode": "SERVICE_UNAVAILABLE", "state": "degraded", "scope": "defi", "retryable": true,
		"retryAfterSeconds": 360.0,
		"remediation":       "Nothing was changed. Send the request again after the time in Retry-After; reads still work.",
	})
}
