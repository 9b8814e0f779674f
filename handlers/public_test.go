package handlers_test

import (
	"compress/gzip"
	"crypto/rand"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/config"
	"github.com/statusportal/portal/internal/service"
)

func publicPaths() []string {
	return texts("/", "/status", "/health/status", "/status/ui-banner", "/api/v1/status", "/api/v1/health/status", "/api/v1/status/ui-banner")
}

// listen serves the portal on a loopback port.
func (p *portal) listen() *httptest.Server {
	server := httptest.NewServer(p.handler)
	p.tb.Cleanup(server.Close)
	return server
}

func TestPublicAnswersSuitSharedCaches(t *testing.T) {
	p := newPortal(t, setup{})
	jar := p.signedIn(access.Admin)
	for _, path := range publicPaths() {
		t.Run(path, func(t *testing.T) {
			cache := "public, max-age=5"
			if !strings.HasSuffix(path, "/status") {
				cache += ", stale-if-error=86400"
			}
			shared := headers{
				"Cache-Control": cache, "Vary": "Accept-Encoding", "Set-Cookie": "", "Content-Encoding": "",
				"Access-Control-Allow-Origin": "*", "Access-Control-Allow-Credentials": "", "X-Content-Type-Options": "nosniff",
				"Access-Control-Expose-Headers": "ETag, Retry-After, " + status.StateHeader, status.StateHeader: "operational",
			}
			plain := p.do(request{path: path, jar: jar}).check(t, want{status: 200, headers: shared})
			etag := plain.header.Get("ETag")
			if !strings.HasPrefix(etag, `W/"`) {
				t.Errorf("the ETag %s is not weak", etag)
			}

			unchanged := p.do(request{path: path, headers: headers{"If-None-Match": etag, "Accept-Encoding": "gzip"}})
			if unchanged.check(t, want{status: 304, headers: shared}); unchanged.body != "" {
				t.Errorf("the 304 has the body %q", unchanged.body)
			}

			packed := p.do(request{path: path, headers: headers{"Accept-Encoding": "br, gzip"}})
			packed.check(t, want{status: 200, headers: headers{"Content-Encoding": "gzip", "ETag": etag}})
			reader, err := gzip.NewReader(strings.NewReader(packed.body))
			must(t, err)
			if unpacked, err := io.ReadAll(reader); err != nil || string(unpacked) != plain.body {
				t.Errorf("unpacked: %q, %v, want %q", unpacked, err, plain.body)
			}
		})
	}
}

func TestAChangeGivesANewETag(t *testing.T) {
	p := newPortal(t, setup{})
	for _, path := range publicPaths() {
		etag := p.do(request{path: path}).header.Get("ETag")
		p.submit(service.Pause{Scope: "trading", Reason: "Halted"})
		p.do(request{path: path, headers: headers{"If-None-Match": etag}}).check(t, want{status: 200, has: texts("Halted")})
		p.submit(service.Resume{Scope: "trading"})
	}
}

func TestA503NeverBecomesA304(t *testing.T) {
	p := newPortal(t, setup{})
	p.submit(service.SetMaintenance{Reason: "Upgrade"})
	for _, etag := range texts(p.do(request{path: "/status"}).header.Get("ETag"), "*") {
		p.do(request{path: "/status", headers: headers{"If-None-Match": etag}}).
			check(t, want{status: 503, has: texts("Upgrade"), headers: headers{"Cache-Control": "public, max-age=5"}})
	}
}

func TestPreflightsPassOnlyOnPublicRoutes(t *testing.T) {
	p := newPortal(t, setup{})
	preflight := func(path, allowed string) row {
		return row{
			path,
			request{method: http.MethodOptions, path: path, headers: headers{"Origin": "https://app.example", "Access-Control-Request-Method": "GET"}},
			want{status: 204, headers: headers{"Access-Control-Allow-Origin": allowed, "Access-Control-Allow-Headers": allowed}},
		}
	}
	for _, path := range append(publicPaths(), "/health/live", "/api/v1/health/ready") {
		p.run(t, []row{preflight(path, "*")})
	}
	for _, path := range texts("/status/operator", "/auth/login", "/api/v1/pause-control/activate", "/console") {
		p.run(t, []row{preflight(path, "")})
	}
}

func TestHeadAnswersAsGetDoes(t *testing.T) {
	p := newPortal(t, setup{})
	p.submit(service.SetMaintenance{Reason: "Upgrade"})
	server := p.listen()
	for _, path := range append(publicPaths(), "/health/live", "/health/ready", "/status/operator", "/static/page.css", "/console/sign-in", "/nowhere") {
		t.Run(path, func(t *testing.T) {
			got := p.do(request{path: path})
			sent, err := http.NewRequestWithContext(t.Context(), http.MethodHead, server.URL+path, nil)
			must(t, err)
			head, err := server.Client().Do(sent)
			must(t, err)
			defer head.Body.Close()
			response{status: head.StatusCode, header: head.Header}.check(t, want{status: got.status, headers: headers{
				"Content-Type": got.header.Get("Content-Type"), "ETag": got.header.Get("ETag"), status.StateHeader: "maintenance",
			}})
		})
	}
}

func TestPublicRoutesNeedNoDatabaseAndNameNobody(t *testing.T) {
	p := newPortal(t, setup{})
	ada, secret := p.addOperator("ada.lovelace@example.com", access.Admin), rand.Text()
	jwt := p.jwt(ada)
	users, err := p.auth.Users(t.Context(), host())
	must(t, err)
	reason := `"reason":"Halted, ask ` + ada.email + ` about postgres://app:` + secret + `@db.internal/app"}`
	for path, body := range map[string]string{
		"/pause-control/activate": `{"scope":"trading",` + reason,
		"/status/degradation":     `{"componentId":"cache",` + reason,
		"/status/maintenance":     `{"blocking":false,` + reason,
	} {
		p.do(request{path: path, body: body, token: jwt}).check(t, want{status: 200, has: texts(ada.email), lacks: texts(secret)})
	}

	must(t, p.store.Close())
	for _, path := range publicPaths() {
		p.run(t, []row{{path, request{path: path, token: jwt}, want{status: 200, has: texts("Halted"), lacks: texts("lovelace", users[0].ID, secret)}}})
	}
	away := want{status: 503, has: texts("SERVICE_UNAVAILABLE"), headers: headers{"Retry-After": "5"}}
	p.run(t, []row{
		{"ready", request{path: "/health/ready"}, want{status: 200}},
		{"assets", request{path: "/static/page.css"}, want{status: 200}},
		{"a write", request{path: "/pause-control/resume", body: `{"scope":"trading"}`, token: jwt}, away},
		{"the operator view", request{path: "/status/operator", token: jwt}, want{status: 200}},
	})
	if greeting := readText(t, mustDial(t, p.listen(), "/ws/status", nil)); !strings.Contains(greeting, "Halted") || strings.Contains(greeting, "lovelace") {
		t.Errorf("the greeting is %s", greeting)
	}
}

func TestAssetsAreKeptOnlyUnderTheirVersion(t *testing.T) {
	logo := `<svg xmlns="http://www.w3.org/2000/svg"/>`
	p := newPortal(t, setup{configure: func(cfg *config.Config) {
		cfg.Page.Logo = &config.Logo{Content: []byte(logo), MediaType: "image/svg+xml"}
	}})
	assets := slices.DeleteFunc(p.do(request{path: "/"}).assets(t), func(link string) bool { return link == "/feed.atom" })
	if len(assets) != 7 {
		t.Errorf("the page links %q, want an icon, three style sheets, two scripts and the logo", assets)
	}
	for _, asset := range assets {
		p.run(t, []row{
			{asset, request{path: asset}, want{status: 200, headers: headers{"Cache-Control": "public, max-age=31536000, immutable"}}},
			{"another version", request{path: asset + "0"}, want{status: 200, headers: headers{"Cache-Control": "public, max-age=5"}}},
		})
	}
	if got := p.do(request{path: "/logo"}); got.body != logo || !strings.Contains(got.header.Get("Content-Security-Policy"), "sandbox") {
		t.Errorf("the logo is %q with %v, want it sandboxed", got.body, got.header)
	}
}

func TestThePageWithItsAssetsIsAtMost20KB(t *testing.T) {
	p := newPortal(t, setup{})
	p.submit(service.Degrade{ComponentID: "cache", Reason: "Reads are slower than usual."})
	p.submit(service.Pause{Scope: "trading", Reason: "Orders wait while we check the ledger.", ExpiresAt: new("2090-01-01T09:00:00Z")})
	p.submit(service.SetMaintenance{Reason: "We are upgrading the database."})
	total := 0
	for _, path := range append(p.do(request{path: "/"}).assets(t), "/") {
		packed := p.do(request{path: path, headers: headers{"Accept-Encoding": "gzip"}})
		total += len(packed.check(t, want{status: 200, headers: headers{"Content-Encoding": "gzip"}}).body)
	}
	if t.Logf("%d bytes", total); total > 20_000 {
		t.Error("want at most 20,000")
	}
}
