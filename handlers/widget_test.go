package handlers_test

import (
	"testing"

	"github.com/statusportal/portal/internal/config"
	"github.com/statusportal/portal/static"
)

func TestTheWidgetIsAtMost3KB(t *testing.T) {
	packed := newPortal(t, setup{}).do(request{path: "/widget.js", headers: headers{"Accept-Encoding": "gzip"}})
	size := len(packed.check(t, want{status: 200, headers: headers{"Content-Encoding": "gzip"}}).body)
	if t.Logf("%d bytes", size); size > 3_000 {
		t.Error("want at most 3,000")
	}
}

func TestAnySiteMayLoadTheWidget(t *testing.T) {
	p := newPortal(t, setup{configure: func(cfg *config.Config) { cfg.RateLimit.Rate, cfg.RateLimit.Burst = 0.0001, 1 }})
	served := want{status: 200, headers: headers{
		"Content-Type":                 "text/javascript; charset=utf-8",
		"Cache-Control":                "public, max-age=5",
		"Access-Control-Allow-Origin":  "*",
		"Cross-Origin-Resource-Policy": "cross-origin",
		"Set-Cookie":                   "",
	}}
	etag := p.do(request{path: "/widget.js"}).check(t, served).header.Get("ETag")
	p.run(t, []row{
		{"past the rate limit", request{path: "/widget.js"}, served},
		{"with its version", request{path: "/widget.js?" + static.Files()["widget.js"].Version}, served},
		{"unchanged", request{path: "/widget.js", headers: headers{"If-None-Match": etag}}, want{status: 304}},
	})
}
