package handlers_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/escalation"
	"github.com/statusportal/portal/domain/sigobserve"
	"github.com/statusportal/portal/domain/sigreport"
	"github.com/statusportal/portal/internal/config"
)

// withPayments adds a source in which five forgeries lead to soft, and five more to blocked.
func withPayments(mode escalation.Mode) setup {
	return setup{configure: func(cfg *config.Config) {
		policy := escalation.DefaultConfig()
		policy.Mode, policy.MinSamples, policy.BlockDuration = mode, 5, time.Hour
		cfg.Escalation.Given = map[string]config.Source{"payments": {Name: "payments", Policy: policy}}
	}}
}

func forgery(principal string) string {
	return `{"op":"verify","principal":"` + principal + `","outcome":"invalid","metered":true}`
}

func eventBatch(source string, events ...string) string {
	return `{"source":"` + source + `","events":[` + strings.Join(events, ",") + `]}`
}

func forgeries(token, source, principal string, n int) request {
	return request{path: "/signature-events", token: token, body: eventBatch(source, slices.Repeat(texts(forgery(principal)), n)...)}
}

func TestABadBatchOfEventsChangesNothing(t *testing.T) {
	p := newPortal(t, withPayments(escalation.ModeEnforce))
	token := p.token(access.Service)
	report := func(body string) request { return request{path: "/signature-events", token: token, body: body} }
	list := func(query string) request { return request{path: "/escalation/principals" + query, token: token} }
	oneBad := append(slices.Repeat(texts(forgery("ab")), 20), `{"op":"verify","principal":"alice","outcome":"ok"}`)
	longest := `{"op": "register_identity_descriptor", "principal": "` + sigobserve.Principal(nil) + `", "role": "unknown", ` +
		`"outcome": "throttled", "durationMs": 0.051234000000000016, "metered": false, ` +
		`"time": "2026-01-02T12:00:00.123456789+02:00", "path": "fallback", "cache": "miss"} `
	p.run(t, []row{
		{"one bad event", report(eventBatch("payments", oneBad...)), want{status: 422, has: texts("events[20].principal"), lacks: texts("alice")}},
		{"too many", forgeries(token, "payments", "ab", 5001), want{status: 422, has: texts("at most 5000")}},
		{"too large", forgeries(token, "payments", "ab", 20_000), want{status: 413, has: texts("Split it: 3,000")}},
		{"as many as that says", report(eventBatch("payments", slices.Repeat(texts(longest), 3000)...)), want{status: 202}},
		{"an unknown source", forgeries(token, "ledger", "ab", 20), want{status: 422, has: texts("ledger", "default, payments, portal")}},
		{"nobody is throttled", list(""), want{status: 200, has: texts("[]")}},
		{"a full batch", forgeries(token, " Payments", "AB", 5000), want{status: 202, has: texts(`"accepted":5000`)}},
		{"its verdict", list(""), want{status: 200, has: texts(`{"source":"payments","principal":"ab","level":"blocked","reason":"invalid_signature_rate","since":`)}},
		{"another source", list("?source=default"), want{status: 200, has: texts("[]")}},
		{"no such source", list("?source=ledger"), want{status: 422}},
	})
}

func TestVerdictsAreSentOnlyWhenTheyChange(t *testing.T) {
	p := newPortal(t, withPayments(escalation.ModeEnforce))
	token := p.token(access.Admin)
	poll := request{path: "/escalation/sources/payments", token: token}
	next := func() (verdicts sigreport.Verdicts) {
		t.Helper()
		got := p.do(poll).check(t, want{status: 200, headers: headers{"Content-Type": "application/json", "Cache-Control": "no-store"}})
		got.decode(t, &verdicts)
		poll.headers = headers{"If-None-Match": got.header.Get("ETag")}
		p.do(poll).check(t, want{status: 304, lacks: texts("{")})
		return verdicts
	}

	if got := next(); got.Policy.MinSamples != 5 || got.Source != "payments" || time.Since(got.Now).Abs() > time.Hour {
		t.Errorf("at first: %+v", got)
	}
	p.do(forgeries(token, "payments", "ab", 4))
	p.do(poll).check(t, want{status: 304})
	p.do(forgeries(token, "payments", "ab", 1))
	if got := next(); len(got.Principals) != 1 || got.Principals[0].Level != sigobserve.LevelSoft {
		t.Errorf("after five forgeries: %+v", got)
	}
	p.do(request{path: "/escalation/release", token: token, body: `{"principal":"ab"}`})
	if got := next(); len(got.Principals) != 0 || len(got.Releases) != 1 || got.Releases[0].Principal != "ab" {
		t.Errorf("after the release: %+v", got)
	}
}

func TestReleaseByAPI(t *testing.T) {
	p := newPortal(t, withPayments(escalation.ModeEnforce))
	token := p.token(access.Admin)
	release := func(body, key string) request {
		return request{path: "/escalation/release", token: token, body: body, headers: headers{"Idempotency-Key": key}}
	}
	list, taken := request{path: "/escalation/principals", token: token}, want{status: 202}
	p.run(t, []row{
		{"forge in one source", forgeries(token, "payments", "ab", 10), taken},
		{"and in another", forgeries(token, "", "ab", 50), taken},
		{"no hash", release(`{"principal":"alice"}`, ""), want{status: 422, has: texts("hexadecimal")}},
		{"no such source", release(`{"source":"ledger","principal":"ab"}`, ""), want{status: 422, has: texts("ledger")}},
		{"in one source", release(`{"source":"default","principal":" AB "}`, ""), want{status: 200, has: texts(`{"released":["default"]}`)}},
		{"the other holds", list, want{status: 200, has: texts("payments"), lacks: texts("default")}},
		{"in every source", release(`{"principal":"ab"}`, "k"), want{status: 200, has: texts(`{"released":["payments"]}`)}},
		{"one who is normal", release(`{"principal":"ab"}`, ""), want{status: 200, has: texts(`{"released":[]}`)}},
		{"forge again", forgeries(token, "payments", "ab", 10), taken},
		{"a retry", release(`{"principal":"ab"}`, "k"), want{status: 200, has: texts("payments"), headers: headers{"Idempotent-Replayed": "true"}}},
		{"lifts nothing", list, want{status: 200, has: texts("blocked")}},
		{"the key with another body", release(`{"principal":"cd"}`, "k"), want{status: 422, has: texts("IDEMPOTENCY_KEY_REUSED")}},
		{"the audit trail", request{path: "/console/audit", jar: p.signedIn(access.Admin)}, want{status: 200, has: texts("Released ab", "In default.")}},
	})
}

// BenchmarkSignatureEvents takes batches of 1,000 from 10,000 principals through the whole handler.
func BenchmarkSignatureEvents(b *testing.B) {
	const batchSize, principals = 1000, 10_000
	for _, outcome := range []sigobserve.Outcome{sigobserve.OutcomeOK, sigobserve.OutcomeInvalid} {
		b.Run(string(outcome), func(b *testing.B) {
			p := newPortal(b, setup{})
			var batches []request
			for token := p.token(access.Service); len(batches) < principals/batchSize; {
				events := make([]sigreport.Event, batchSize)
				for i := range events {
					// Their time is yet to come, which counts as now.
					events[i] = sigreport.Event{
						Op: sigobserve.OpVerify, Principal: sigobserve.Principal(fmt.Append(nil, len(batches), i)), Role: sigobserve.RoleOwner,
						Outcome: outcome, DurationMs: 0.071, Metered: true, Time: time.Now().Add(time.Hour).UTC(),
					}
				}
				body, err := json.Marshal(sigreport.Batch{Events: events})
				must(b, err)
				batches = append(batches, request{path: "/signature-events", token: token, body: string(body)})
			}
			sent := 0
			for ; b.Loop(); sent++ {
				p.do(batches[sent%len(batches)]).check(b, want{status: http.StatusAccepted})
			}
			b.ReportMetric(float64(sent*batchSize)/b.Elapsed().Seconds(), "events/s")
		})
	}
}
