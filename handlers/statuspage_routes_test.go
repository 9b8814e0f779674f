package handlers_test

import (
	"net/http"
	"testing"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/internal/statuspage"
)

func statuspageRules() map[string]rule {
	rules := map[string]rule{"GET /openapi.json": {anyone, 200}}
	for _, endpoint := range statuspage.Endpoints() {
		rules["GET "+endpoint.Path()] = rule{anyone, 200}
	}
	return rules
}

func TestStatuspageAPIAnswersAnyOriginInMaintenance(t *testing.T) {
	p := newPortal(t, setup{base: "https://example.test/ops/status"})
	const root = "/ops/status"
	before := p.do(request{path: root + "/api/v2/status.json"}).check(t, want{status: 200, has: texts("All Systems Operational")})
	again := request{path: root + "/api/v2/status.json", headers: headers{"If-None-Match": before.header.Get("Etag")}}
	p.do(again).check(t, want{status: http.StatusNotModified})

	p.do(request{path: root + "/status/maintenance", body: `{"reason": "Moving house"}`, token: p.token(access.Admin)}).check(t, want{status: 200})
	p.do(again).check(t, want{status: 200, has: texts(`"indicator":"maintenance"`)})
	for _, endpoint := range statuspage.Endpoints() {
		p.do(request{path: root + endpoint.Path(), headers: headers{"Origin": "https://shop.example"}}).check(t, want{
			status: 200, has: texts(`"url":"https://example.test/ops/status"`),
			headers: headers{"Content-Type": "application/json; charset=utf-8", "Access-Control-Allow-Origin": "*"},
		})
	}
}
