package handlers_test

import (
	"crypto/rand"
	"net/http"
	"testing"
	"time"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/internal/config"
)

func TestTheRateLimitStopsOnlyThePublic(t *testing.T) {
	p := newPortal(t, setup{configure: func(cfg *config.Config) {
		trustLoopback(cfg)
		cfg.RateLimit.Rate, cfg.RateLimit.Burst = 0.0001, 2
	}})
	ada, admin := p.addOperator("ada@example.com", access.Admin), p.token(access.Admin)
	ok, limited := want{status: 200}, problem(429, fault.RateLimited)
	limited.headers["Access-Control-Allow-Origin"] = "*"
	foreignToken := request{path: "/status", token: rand.Text()}
	p.run(t, []row{
		{"first", request{path: "/status"}, ok},
		{"second", request{path: "/"}, ok},
		{"third", request{path: "/api/v1/status/ui-banner"}, limited},
		{"a socket", request{path: "/ws/status"}, limited},
		{"a claimed address", request{path: "/status", headers: headers{"X-Forwarded-For": "203.0.113.7"}}, limited},
		{"the same client by proxy", request{path: "/status", peer: "127.0.0.1:1", headers: headers{"X-Forwarded-For": "192.0.2.1"}}, limited},
		{"another client", request{path: "/status", peer: "203.0.113.7:1"}, ok},
		{"another system's token", foreignToken, limited},
		{"again", foreignToken, limited},
		{"and again", foreignToken, limited},
		{"a token holder after those", request{path: "/status", token: p.token(access.Service)}, ok},
		{"live", request{path: "/health/live"}, ok},
		{"ready", request{path: "/health/ready"}, ok},
		{"assets", request{path: "/static/console.css"}, ok},
		{"login", loginRequest(ada.email, ada.password, ada.nextCode()), ok},
		{"the operator view", request{path: "/status/operator", token: admin}, ok},
		{"a write", request{path: "/pause-control/resume", body: `{"scope":"all"}`, token: admin}, ok},
	})
	p.do(request{path: "/console/overview", jar: p.signIn(ada)}).check(t, ok)

	wait, err := time.ParseDuration(p.do(request{path: "/status"}).header.Get("Retry-After") + "s")
	if err != nil || wait < 9_000*time.Second || wait > 10_000*time.Second {
		t.Errorf("Retry-After is %v, %v, want the time that one request takes to come back", wait, err)
	}
}

func TestTheSocketLimitStopsOnlyThePublic(t *testing.T) {
	p := newPortal(t, setup{configure: func(cfg *config.Config) { cfg.RateLimit.Sockets, cfg.RateLimit.Rate = 1, 1e6 }})
	server := p.listen()
	// A failed upgrade must give its place back.
	p.do(request{path: "/ws/status", peer: "127.0.0.1:1"}).check(t, problem(400, fault.Malformed, "proxy"))
	first := mustDial(t, server, "/ws/status", nil)

	_, refusal := dial(t, server, "/ws/status", http.Header{"Authorization": {"Bearer " + rand.Text()}})
	refusal.check(t, want{status: 429, has: texts("Poll /status"), headers: headers{"Retry-After": "30"}})
	mustDial(t, server, "/ws/status", http.Header{"Authorization": {"Bearer " + p.token(access.Service)}})
	p.do(request{path: "/status", peer: "127.0.0.1:1"}).check(t, want{status: 200})

	must(t, first.Close())
	for deadline := time.Now().Add(patience); ; time.Sleep(time.Millisecond) {
		if conn, _ := dial(t, server, "/ws/status", nil); conn != nil {
			break
		}
		if time.Now().After(deadline) {
			t.Fatal("a closed socket still counts")
		}
	}
}
