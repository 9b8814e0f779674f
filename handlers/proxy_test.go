package handlers_test

import (
	"net/netip"
	"net/url"
	"strings"
	"testing"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/internal/config"
	"github.com/statusportal/portal/internal/service"
	"github.com/statusportal/portal/internal/store"
)

func TestEveryAddressKeepsTheSubPath(t *testing.T) {
	const prefix = "/ops/status"
	p := newPortal(t, setup{base: "https://example.test" + prefix})
	jar := p.signedIn(access.Admin)
	p.submit(service.Pause{Scope: "trading", Reason: "Halted"})
	for _, page := range texts("", "/", "/console", "/console/history", "/console/pause", "/console/maintenance", "/console/degradation", "/console/sign-in") {
		got := p.do(request{path: prefix + page, jar: jar}).check(t, want{status: 200})
		for _, address := range got.addresses(t, "a", "link", "script", "img", "form", "main") {
			if !strings.HasPrefix(address, prefix+"/") {
				t.Errorf("%s points to %s", page, address)
			}
		}
		for _, asset := range got.assets(t) {
			p.do(request{path: asset}).check(t, want{status: 200})
		}
	}
	p.run(t, []row{
		{"the API", request{path: prefix + "/api/v1/status"}, want{status: 200, has: texts(`"revision"`)}},
		{"a route named as the prefix ends", request{path: prefix + "/status"}, want{status: 200, has: texts(`"revision"`)}},
		{"a longer segment", request{path: prefix + "status"}, want{status: 404}},
		{"a check that bypasses the proxy", request{path: "/health/ready"}, want{status: 200}},
		{"the runbook", request{path: prefix + "/console", jar: jar}, want{status: 200, has: texts("https://example.test" + prefix + "/")}},
		{"to sign in", request{path: prefix + "/console/history"}, redirectTo(prefix + "/console/sign-in?next=%2Fconsole%2Fhistory")},
		{"after a change", request{path: prefix + "/console/resume", form: url.Values{"scope": {"trading"}}, jar: jar}, redirectTo(prefix + "/console")},
	})
	if greeting := readText(t, mustDial(t, p.listen(), prefix+"/ws/status", nil)); !strings.Contains(greeting, "publicStatus") {
		t.Errorf("the greeting is %s", greeting)
	}
}

func TestOnlyThePortalsOwnPagesMayPost(t *testing.T) {
	p := newPortal(t, setup{base: "https://status.example.test"})
	jar := p.signedIn(access.Admin)
	resume := func(sent headers) request {
		return request{path: "/console/resume", form: url.Values{"scope": {"trading"}}, jar: jar, headers: sent}
	}
	refused, accepted := want{status: 403, has: texts("another site")}, redirectTo("/console")
	p.submit(service.Pause{Scope: "trading", Reason: "Halted"})
	p.run(t, []row{
		{"another site", resume(headers{"Sec-Fetch-Site": "cross-site", "Origin": "https://elsewhere.example"}), refused},
		{"a sibling host", resume(headers{"Sec-Fetch-Site": "same-site", "Origin": "https://app.example.test"}), refused},
		{"an old browser", resume(headers{"Origin": "https://elsewhere.example"}), refused},
		{"a sandboxed frame", resume(headers{"Origin": "null"}), refused},
		{"none of those resumed", request{path: "/status"}, want{status: 200, has: texts("Halted")}},
		{"a link from elsewhere", request{path: "/console", jar: jar, headers: headers{"Sec-Fetch-Site": "cross-site"}}, want{status: 200}},
		{"its own page", resume(headers{"Sec-Fetch-Site": "same-origin"}), accepted},
		{"a rewritten Host", resume(headers{"Origin": "https://status.example.test", "Host": "portal:8080"}), accepted},
	})
}

func TestPagesRunUnderAStrictPolicy(t *testing.T) {
	p := newPortal(t, setup{})
	jar := p.signedIn(access.Admin)
	for _, path := range texts("/", "/console", "/console/sign-in", "/console/pause", "/console/nowhere") {
		got := p.do(request{path: path, jar: jar})
		policy := got.header.Get("Content-Security-Policy")
		if !strings.HasPrefix(policy, "default-src 'none'") || !strings.Contains(policy, "frame-ancestors 'none'") || strings.Contains(policy, "unsafe") {
			t.Errorf("%s has the policy %q", path, policy)
		}
		if cache := got.header.Get("Cache-Control"); path != "/" && cache != "no-store" {
			t.Errorf("%s may be cached: %q", path, cache)
		}
	}
}

func trustLoopback(cfg *config.Config) {
	cfg.TrustedProxies = []netip.Prefix{netip.MustParsePrefix("127.0.0.0/8"), netip.MustParsePrefix("::1/128")}
}

func TestForwardedAddressesCountOnlyFromTrustedProxies(t *testing.T) {
	p := newPortal(t, setup{configure: trustLoopback})
	admin := p.token(access.Admin)
	for _, test := range []struct{ name, peer, forwarded, client string }{
		{"a chain", "127.0.0.1:1", "198.51.100.9, 203.0.113.7, 127.0.0.2", "203.0.113.7"},
		{"rubbish before the client", "127.0.0.1:1", "unknown, 203.0.113.7", "203.0.113.7"},
		{"only rubbish", "127.0.0.1:1", "unknown", "127.0.0.1"},
		{"IPv6", "[::1]:1", "2001:db8::7", "2001:db8::7"},
		{"a mapped peer", "[::ffff:127.0.0.1]:1", "203.0.113.7", "203.0.113.7"},
		{"a private hop is not trusted", "127.0.0.1:1", "203.0.113.7, 10.0.0.9", "10.0.0.9"},
		{"nor is a private peer", "10.0.0.9:1", "203.0.113.7", "10.0.0.9"},
	} {
		t.Run(test.name, func(t *testing.T) {
			p.do(request{
				path: "/pause-control/resume", body: `{"scope":"all"}`, token: admin,
				peer: test.peer, headers: headers{"X-Forwarded-For": test.forwarded},
			}).check(t, want{status: 200})
			newest, err := p.auth.Audit(t.Context(), host(), store.Page{Size: 1})
			must(t, err)
			if newest[0].Address != test.client {
				t.Errorf("the audit trail has %s, want %s", newest[0].Address, test.client)
			}
		})
	}
}

func TestTheConsolePointsOutAnUnlistedProxy(t *testing.T) {
	p := newPortal(t, setup{configure: trustLoopback})
	overview := request{path: "/console", jar: p.signedIn(access.Maintainer)}
	via := func(peer string) request {
		return request{path: "/status", peer: peer, headers: headers{"X-Forwarded-For": "203.0.113.7"}}
	}
	p.run(t, []row{
		{"a listed proxy", via("127.0.0.1:1"), want{status: 200}},
		{"no warning", overview, want{status: 200, lacks: texts("trustedProxies")}},
		{"an unlisted one", via("198.51.100.9:1"), want{status: 200}},
		{"a warning", overview, want{status: 200, has: texts("198.51.100.9 sends X-Forwarded-For", "trustedProxies")}},
	})
}
