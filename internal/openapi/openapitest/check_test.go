package openapitest_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/statusportal/portal/internal/openapi/openapitest"
)

func TestCheckFindsEachDeparture(t *testing.T) {
	contract, err := openapitest.Load()
	if err != nil {
		t.Fatal(err)
	}
	example, err := json.Marshal(contract.Document.Components.Schemas["PublicView"].Value.Example)
	if err != nil {
		t.Fatal(err)
	}
	const plain, problem = "application/json", "application/problem+json"
	const refusal = `{"type": "about:blank", "title": "", "status": 422, "detail": "", "errorCode": "VALIDATION_FAILED"}`
	view := string(example)
	edited := func(old, by string) string { return strings.Replace(view, old, by, 1) }

	for _, row := range []struct {
		route, sent         string
		status              int
		contentType, answer string
		operation, fault    string
	}{
		{"GET /api/v1/status", "", 200, plain, view, "getStatus", ""},
		{"GET /ops/health/status/", "", 503, plain, view, "getHealthStatus", ""},
		{"GET /ops/status", "", 200, "text/html", "<html>", "", ""},
		{"GET /nowhere", "", 404, problem, refusal, "", ""},
		{"GET /status", "", 418, plain, view, "getStatus", "status is not supported"},
		{"GET /status", "", 200, "text/plain", view, "getStatus", `no content of type "text/plain"`},
		{"GET /status", "", 200, plain, edited(`"stale":false,`, ""), "getStatus", `"stale" is missing`},
		{"GET /status", "", 200, plain, edited(`"incidents":[]`, `"incidents":null`), "getStatus", "not nullable"},
		{"GET /status", "", 200, plain, edited(`"id":`, `"by":"ada","id":`), "getStatus", "/components/payments/by is not documented"},
		{"GET /status", "", 200, plain, edited(`"scope":`, `"by":"ada","scope":`), "getStatus", "/pausedScopes/0/by is not documented"},
		{"POST /escalation/release", `{"principal": "ab", "source": null}`, 200, plain, `{"released": []}`, "releasePrincipal", ""},
		{"POST /escalation/release", `{"principle": "ab"}`, 200, plain, `{"released": []}`, "releasePrincipal", "principle"},
		{"POST /escalation/release", `{"principle": "ab"}`, 422, problem, refusal, "releasePrincipal", ""},
	} {
		method, path, _ := strings.Cut(row.route, " ")
		request, err := http.NewRequestWithContext(t.Context(), method, path, strings.NewReader(row.sent))
		if err != nil {
			t.Fatal(err)
		}
		header := http.Header{"Content-Type": {row.contentType}, "Etag": {`W/"1"`}}
		operation, err := contract.Check(&http.Response{Request: request, StatusCode: row.status, Header: header}, []byte(row.answer))
		if operation != row.operation || (err == nil) != (row.fault == "") || !strings.Contains(fmt.Sprint(err), row.fault) {
			t.Errorf("%s, answered with %d: got %q and %v, want %q and %q", row.route, row.status, operation, err, row.operation, row.fault)
		}
	}

	push := `{"event": "system:status:update", "payload": {"publicStatus": ` + view + `}}`
	if err := contract.CheckPush([]byte(push)); err == nil || !strings.Contains(err.Error(), "is missing") {
		t.Errorf("a push with no states gives %v", err)
	}
}
