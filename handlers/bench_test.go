package handlers_test

import (
	"fmt"
	"maps"
	"net/http"
	"testing"

	"github.com/labstack/echo/v4"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/config"
	"github.com/statusportal/portal/internal/service"
)

func catalogSizes() []int { return []int{10, 500} }

// newSizedPortal has one scope paused, and a rate limit that counts but never refuses.
func newSizedPortal(tb testing.TB, components int) *portal {
	tb.Helper()
	p := newPortal(tb, setup{configure: func(cfg *config.Config) {
		cfg.RateLimit.Rate, cfg.RateLimit.Burst = 1e9, 1e9
		for i := len(cfg.Catalog.Components); i < components; i++ {
			cfg.Catalog.Components = append(cfg.Catalog.Components, status.Component{
				ID: fmt.Sprint("service-", i), Label: fmt.Sprint("Service ", i), Group: fmt.Sprint("Region ", i/25),
			})
		}
	}})
	p.submit(service.Pause{Scope: "trading", Reason: "Orders wait while we check the ledger."})
	return p
}

type publicRead struct {
	name string
	request
	status int
}

func (p *portal) publicReads() []publicRead {
	const path = "/api/v1/status"
	packed := headers{"Accept-Encoding": "gzip"}
	known := headers{"Accept-Encoding": "gzip", "If-None-Match": p.do(request{path: path}).header.Get("ETag")}
	return []publicRead{
		{"status", request{path: path, headers: packed}, 200},
		{"page", request{path: "/", headers: packed}, 200},
		{"banner", request{path: path + "/ui-banner", headers: packed}, 200},
		{"304", request{path: path, headers: known}, 304},
		{"gate", request{path: "/api/v1/gate", headers: forwarding("POST", "/api/v1/payments/7")}, 204},
	}
}

// A sink is a ResponseWriter that costs nothing itself.
type sink http.Header

func (s sink) Header() http.Header          { return http.Header(s) }
func (sink) WriteHeader(int)                {}
func (sink) Write(body []byte) (int, error) { return len(body), nil }

func serving(handler http.Handler, sent *http.Request) func() {
	out := sink{}
	return func() {
		clear(out)
		handler.ServeHTTP(out, sent)
	}
}

// bareEcho is the least that Echo can do to send an answer.
func bareEcho(path string, answer response) http.Handler {
	router, body := echo.New(), []byte(answer.body)
	router.GET(path, func(c echo.Context) error {
		maps.Copy(c.Response().Header(), answer.header)
		c.Response().WriteHeader(answer.status)
		_, err := c.Response().Write(body)
		return err
	})
	return router
}

func TestAPublicReadAllocatesNextToNothing(t *testing.T) {
	// The race detector makes Echo's pool drop some contexts.
	const most = 3
	for _, size := range catalogSizes() {
		p := newSizedPortal(t, size)
		for _, read := range p.publicReads() {
			p.do(read.request).check(t, want{status: read.status})
			if got := testing.AllocsPerRun(200, serving(p.handler, p.newRequest(read.request))); got > most {
				t.Errorf("%s with %d components: %v allocations, want at most %d", read.name, size, got, most)
			}
		}
	}
}

func eachSize(b *testing.B, bench func(*testing.B, *portal)) {
	b.Helper()
	for _, size := range catalogSizes() {
		b.Run(fmt.Sprint("components=", size), func(b *testing.B) { bench(b, newSizedPortal(b, size)) })
	}
}

func BenchmarkPublicRead(b *testing.B) {
	eachSize(b, func(b *testing.B, p *portal) {
		b.Helper()
		for _, read := range p.publicReads() {
			answer := p.do(read.request).check(b, want{status: read.status})
			measure := func(name string, handler http.Handler) {
				b.Run(read.name+"/"+name, func(b *testing.B) {
					b.ReportAllocs()
					serve := serving(handler, p.newRequest(read.request))
					for b.Loop() {
						serve()
					}
					b.ReportMetric(float64(len(answer.body)), "body-bytes")
				})
			}
			measure("portal", p.handler)
			measure("bare-echo", bareEcho(read.path, answer))
		}
	})
}

// BenchmarkWrite includes the token check, the commit to SQLite and the new snapshot.
func BenchmarkWrite(b *testing.B) {
	eachSize(b, func(b *testing.B, p *portal) {
		b.Helper()
		b.ReportAllocs()
		admin := p.token(access.Admin)
		for i := 0; b.Loop(); i++ {
			body := fmt.Sprintf(`{"scope":"trading","reason":"Step %d of the repair."}`, i)
			p.do(request{path: "/api/v1/pause-control/activate", body: body, token: admin}).check(b, want{status: 200})
		}
	})
}
