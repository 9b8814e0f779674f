package handlers_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/domain/status/gatetest"
	"github.com/statusportal/portal/internal/config"
	"github.com/statusportal/portal/internal/service"
)

func forwarding(method, uri string) headers {
	return headers{"X-Forwarded-Method": method, "X-Forwarded-Uri": uri}
}

// askGate is a proxy's question, with further headers as names and values in turn.
func askGate(query, method, uri string, more ...string) request {
	sent := request{path: "/gate" + query, headers: forwarding(method, uri)}
	for i := 0; i < len(more); i += 2 {
		sent.headers[more[i]] = more[i+1]
	}
	return sent
}

func newPortalWithTradingPaused(t *testing.T, with setup) *portal {
	t.Helper()
	p := newPortal(t, with)
	p.submit(service.Pause{Scope: "trading", Reason: "Checking the ledger."})
	return p
}

func gatePasses() want { return want{status: 204, headers: headers{"Cache-Control": "no-store"}} }

func gateRefuses(has ...string) want { return problem(503, fault.Unavailable, has...) }

func TestGateAnswersTheTable(t *testing.T) {
	for i, named := range gatetest.Situations(time.Now()) {
		t.Run(named.Name, func(t *testing.T) {
			p := newPortal(t, setup{configure: func(cfg *config.Config) { cfg.Catalog = gatetest.Catalog() }})
			admin, start := p.token(access.Admin), time.Now().Truncate(time.Second)
			situation := gatetest.Situations(start)[i]
			for _, write := range situation.Writes() {
				body, err := json.Marshal(write.Body)
				must(t, err)
				p.do(request{path: write.Route, body: string(body), token: admin}).check(t, want{status: 200})
			}
			for _, c := range situation.Cases {
				t.Run(c.Name(), func(t *testing.T) {
					sent := askGate("?scope="+c.Request.Scope, c.Request.Method, c.Request.Path)
					if c.Request.Admin {
						sent.headers["X-Portal-Token"] = admin
					}
					got := p.do(sent)
					got.check(t, want{status: got.status, headers: headers{status.StateHeader: string(situation.State), "Cache-Control": "no-store"}})
					switch {
					case c.Want.Invalid:
						got.check(t, invalid("scope", "trading"))
					case c.Want.Allowed:
						got.check(t, gatePasses())
					default:
						var refusal status.Refusal
						got.check(t, gateRefuses()).decode(t, &refusal)
						must(t, c.Want.CheckRefusal(refusal, situation.State, time.Since(start)))
						got.check(t, want{status: 503, headers: headers{"Retry-After": strconv.Itoa(refusal.RetryAfterSeconds), "X-Portal-Problem": ""}})
					}
				})
			}
		})
	}
}

func TestGateTakesAnyMethodAndJudgesOnlyTheForwardedOne(t *testing.T) {
	p := newPortalWithTradingPaused(t, setup{})
	eachPrefix(t, func(t *testing.T, prefix string) {
		for _, method := range texts("GET", "HEAD", "OPTIONS", "POST", "DELETE", "PROPFIND", "MKCALENDAR", "get") {
			p.run(t, []row{
				{method + " about a read", request{method: method, path: prefix + "/gate", headers: forwarding("GET", "/trading")}, gatePasses()},
				{method + " about a write", request{method: method, path: prefix + "/gate", headers: forwarding("POST", "/trading")}, gateRefuses()},
			})
		}
		p.run(t, []row{
			{"not the job gate", request{path: prefix + "/gate/job", headers: forwarding("GET", "/")}, want{status: 405}},
			{"nothing below it", request{path: prefix + "/gate/x", headers: forwarding("GET", "/")}, want{status: 404}},
		})
	})
}

func TestGateRefusesAnUnclearQuestion(t *testing.T) {
	p := newPortalWithTradingPaused(t, setup{})
	malformed := func(has string) want { return problem(400, fault.Malformed, has) }
	p.run(t, []row{
		{"no method", request{path: "/gate", headers: headers{"X-Forwarded-Uri": "/x"}}, malformed("X-Forwarded-Method")},
		{"no URI", request{path: "/gate", headers: headers{"X-Forwarded-Method": "GET"}}, malformed("X-Forwarded-Uri")},
		{"an empty URI", askGate("", "GET", ""), malformed("exactly one value")},
		{"joined methods", askGate("", "GET, POST", "/x"), malformed("exactly one value")},
		{"joined URIs", askGate("", "POST", "/status/, /trading"), malformed("exactly one value")},
	})
	for _, uri := range texts("trading", "shop.test/trading", "http:/trading", "http://", "http:///shop.test/trading", "ftp://shop.test/trading") {
		p.run(t, []row{{uri, askGate("", "POST", uri), malformed("absolute URL")}})
	}
	for _, query := range texts("scop=trading", "Scope=trading", "scope", "scope=trading&scope=payments", "scope=&scope=trading",
		"scope=%zz", "deny=401", "deny", "deny=403&deny=403", "deny=403;scope=trading", "scope=payments&page=2") {
		p.run(t, []row{{query, askGate("?"+query, "POST", "/x"), malformed("scope and deny=403")}})
	}
	for name, claim := range forwarding("GET", "/status") {
		sent, recorder := p.newRequest(askGate("", "POST", "/trading")), httptest.NewRecorder()
		sent.Header[name] = []string{claim, sent.Header.Get(name)}
		if p.handler.ServeHTTP(recorder, sent); recorder.Code != http.StatusBadRequest {
			t.Errorf("%s twice: status %d, want 400", name, recorder.Code)
		}
	}
}

func TestGateJudgesThePathAlone(t *testing.T) {
	newPortalWithTradingPaused(t, setup{}).run(t, []row{
		{"an absolute URL", askGate("", "POST", "HTTPS://shop.test:8443/trading?x"), gateRefuses()},
		{"a backslash after the host", askGate("", "POST", `http://shop.test\trading`), gateRefuses()},
		{"a host named like a scope", askGate("", "POST", "http://trading"), gatePasses()},
		{"a path in the query", askGate("", "POST", "http://shop.test?/trading"), gatePasses()},
		{"the whole server", askGate("", "OPTIONS", "*"), gatePasses()},
		{"the client's parameters", askGate("", "POST", "/trading?scope=payments&deny=403"), gateRefuses()},
		{"an escaped scope", askGate("?scope=+%54rading", "POST", "/x"), gateRefuses()},
		{"a browser", askGate("", "POST", "/trading", "Accept", "text/html"), gateRefuses()},
	})
}

func TestOnlyAnAdminsTokenOverridesTheGate(t *testing.T) {
	p := newPortalWithTradingPaused(t, setup{})
	admin, ada := p.token(access.Admin), p.addOperator("ada@example.com", access.Admin)
	jwt := p.jwt(ada)
	write := func(header, value string) request { return askGate("", "POST", "/trading", header, value) }
	lasting := []row{
		{"an API token", write("X-Portal-Token", admin), gatePasses()},
		{"a MAINTAINER", write("X-Portal-Token", p.token(access.Maintainer)), gateRefuses("paused")},
		{"a bad token", write("X-Portal-Token", admin+"x"), gateRefuses("paused")},
		{"a bad token on a free write", askGate("", "POST", "/payments", "X-Portal-Token", "x"), gatePasses()},
		{"a claim", write("X-Role", "ADMIN"), gateRefuses("paused")},
		{"the application's header", write("Authorization", "Bearer "+admin), gateRefuses("paused")},
	}
	p.run(t, lasting)

	p.run(t, []row{{"a JWT", write("X-Portal-Token", jwt), gatePasses()}})
	p.addOperator("grace@example.com", access.Admin)
	must(t, p.auth.SetRole(t.Context(), host(), ada.email, access.Maintainer))
	p.run(t, []row{{"a demoted JWT", write("X-Portal-Token", jwt), gateRefuses("paused")}})

	must(t, p.store.Close())
	t.Run("without the database", func(t *testing.T) { p.run(t, lasting) })
}

func TestDeny403RepeatsTheProblemInAHeader(t *testing.T) {
	for name, label := range map[string]string{"quoted": `"Börse" \ <$x> 🏦` + "\x7f", "long": strings.Repeat("🏦", 2000)} {
		t.Run(name, func(t *testing.T) {
			p := newPortalWithTradingPaused(t, setup{configure: func(cfg *config.Config) { cfg.Catalog.Scopes[0].Label = label }})
			p.do(askGate("?deny=403", "POST", "/payments")).check(t, gatePasses())
			got := p.do(askGate("?deny=403&scope=trading", "POST", "/x")).check(t, want{status: 403, headers: headers{"Retry-After": "60"}})

			var block strings.Builder
			must(t, got.header.Write(&block))
			text := got.header.Get("X-Portal-Problem")
			if block.Len() > 4000 || strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' }) {
				t.Errorf("want under 4 KiB of printable ASCII, got %d bytes:\n%s", block.Len(), &block)
			}
			var whole, repeated status.Refusal
			got.decode(t, &whole)
			must(t, json.Unmarshal([]byte(text), &repeated))
			if start, shortened := strings.CutSuffix(repeated.Detail, "🏦…"); shortened && strings.HasPrefix(whole.Detail, start) {
				repeated.Detail = whole.Detail
			}
			if repeated != whole || whole.Status != 503 || !strings.Contains(whole.Detail, label) {
				t.Errorf("the header has %+v\nthe body has %+v", repeated, whole)
			}
		})
	}
}

func TestWithoutAStatusTheGatesAreClosed(t *testing.T) {
	p := newPortal(t, setup{unstarted: true})
	refused := want{status: 503, has: texts("SERVICE_UNAVAILABLE", `"state":"unknown"`), headers: headers{"Retry-After": "5", status.StateHeader: ""}}
	p.run(t, []row{
		{"a read", askGate("?scope=trading", "GET", "/trading"), gatePasses()},
		{"a write", askGate("", "POST", "/x"), refused},
		{"a write to a status route", askGate("", "POST", "/status"), refused},
		{"an admin's write", askGate("", "POST", "/x", "X-Portal-Token", p.token(access.Admin)), refused},
		{"a write behind nginx", askGate("?deny=403", "POST", "/x"), want{status: 403, has: refused.has, headers: refused.headers}},
		{"a mistyped scope", askGate("?scope=tradng", "GET", "/x"), invalid("scope")},
		{"a job", askJobGate(`{"jobType":"email.send"}`), decided(status.Defer, `"state":"unknown"`, `"retryAfterSeconds":5`)},
		{"recovery", askJobGate(`{"jobType":"repair","scope":"trading","isEssentialRecovery":true}`), decided(status.Execute)},
		{"no job", askJobGate(`{}`), invalid("jobType")},
	})
}

func TestTheGatesAreNotRateLimited(t *testing.T) {
	p := newPortal(t, setup{configure: func(cfg *config.Config) { cfg.RateLimit.Rate, cfg.RateLimit.Burst = 0.01, 1 }})
	p.run(t, []row{
		{"the only public request", request{path: "/status"}, want{status: 200}},
		{"one too many", request{path: "/status"}, want{status: 429}},
		{"a request", askGate("", "POST", "/x"), gatePasses()},
		{"a job", askJobGate(`{"jobType":"email.send"}`), decided(status.Execute)},
	})
}
