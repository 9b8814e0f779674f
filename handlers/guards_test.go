package handlers_test

import (
	"net/url"
	"testing"
	"time"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/escalation"
)

func TestBlockedAddressGets429UnlessItIsRight(t *testing.T) {
	p := newPortal(t, setup{})
	policy, start := escalation.DefaultConfig(), time.Now()
	policy.Mode, policy.MinSamples = escalation.ModeEnforce, 1
	engine, err := escalation.New(policy, escalation.WithClock(func() time.Time { return start }))
	must(t, err)
	p.auth.Attach(engine, engine)

	const guarded, signIn = "/metrics", "/console/sign-in"
	ada := p.addOperator("ada@example.com", access.Admin)
	tooMany := want{status: 429, has: texts("still work"), headers: headers{"Retry-After": "60"}}
	p.run(t, []row{
		{"no credential is no failure", request{path: guarded}, want{status: 401}},
		{"the first failure slows", request{path: guarded, token: "guess"}, want{status: 401}},
		{"the second blocks", loginRequest(ada.email, "guess", "000000"), want{status: 401}},
		{"a wrong token", request{path: guarded, token: "guess"}, tooMany},
		{"a wrong login", loginRequest(ada.email, "guess", "000000"), tooMany},
		{"a wrong form", request{path: signIn, form: url.Values{"email": {ada.email}}}, tooMany},
		{"another address", request{path: guarded, token: "guess", peer: "198.51.100.9:1"}, want{status: 401}},
		{"still no credential", request{path: guarded}, want{status: 401}},
		{"a valid token", request{path: guarded, token: p.token(access.Admin)}, want{status: 200}},
		{"the right form", request{path: signIn, form: ada.credentials()}, want{status: 303}},
	})
}
