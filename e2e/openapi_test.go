package e2e

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/statusportal/portal/domain/incident"
	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/openapi/openapitest"
	"github.com/statusportal/portal/internal/testenv"
)

// examplesCatalog has all that the document's examples name.
const examplesCatalog = `scopes: [{id: payments, label: Payments, impact: high}]
components: [{id: payments, label: Payments, scope: payments, group: Shop}]
dependencies: [{id: backups, component: payments, target: heartbeat, interval: 1h}]
email: {url: "${SMTP_URL}", from: status@acme.example}
`

// TestEveryOperationSucceedsAsDocumented calls the portal as a generated client would,
// with the document's own examples.
func TestEveryOperationSucceedsAsDocumented(t *testing.T) {
	t.Parallel()
	if isBenchmarking() {
		t.Skip("traffic is not checked beside benchmarks")
	}
	inbox := testenv.StartSMTP(t, testenv.SMTPOptions{})
	p := startPortal(t, configured(examplesCatalog+strictPayments("mode: enforce"), "SMTP_URL="+inbox.URL()))
	document, err := contract()
	must(t, err)
	api := &tour{portal: p, operations: document.Operations, succeeded: map[string]bool{}}

	ada := p.addOperator("ada@example.com", "ADMIN")
	api.call("logIn", fields{"email": ada.email, "password": ada.password, "code": ada.code(t)})
	api.call("judgeRequest", nil)
	api.readAll()

	const reader = "reader@example.com"
	visitor := &session{portal: p, client: http.DefaultClient}
	visitor.post("/subscribe", map[string][]string{"email": {reader}})
	visitor.post("/subscribe/confirm/"+inbox.Await(reader, 1).Token("/subscribe/confirm/"), nil)
	opened := decode[incident.Incident](t, api.call("openIncident", nil).body)
	api.call("unsubscribe", fields{"token": inbox.Await(reader, 2).Token("/unsubscribe/")})

	// With something of every kind, no list in an answer is empty.
	for _, id := range []string{"sendHeartbeat", "degradeComponent", "receiveAlerts", "putAlerts", "pauseScope", "previewMessage"} {
		api.call(id, nil)
	}
	for range 5 {
		api.call("reportSignatureEvents", nil)
	}
	p.reportForgeries("forger", 10)
	api.call("releasePrincipal", nil)
	template := decode[incident.Template](t, api.call("saveTemplate", nil).body)
	api.call("setSeries", fields{"firstDate": time.Now().AddDate(0, 0, 3).Format(time.DateOnly)})
	series := decode[struct{ Series []listedSeries }](t, api.call("listSeries", nil).body).Series[0]
	api.call("skipOccurrence", fields{"id": series.Occurrences[1].ID})
	api.call("moveOccurrence", fields{"id": series.Occurrences[0].ID, "scheduledStartAt": fromNow(time.Hour)})
	api.call("setMaintenance", fields{"estimatedEndAt": fromNow(time.Minute)})
	api.readAll()
	p.openSocket().waitFor(status.Maintenance)
	api.succeeded["watchStatus"] = true

	for _, id := range []string{"correctIncident", "updateIncident", "publishPostmortem", "getIncident"} {
		api.call(id, fields{"id": opened.ID})
	}
	api.call("correctUpdate", fields{"id": opened.ID, "updateId": opened.Updates[0].ID})
	api.call("removeTemplate", fields{"id": template.ID})
	api.call("removeSeries", fields{"id": series.ID})
	for _, id := range []string{"clearMaintenance", "resumeScope", "clearDegradation", "judgeJob"} {
		api.call(id, nil)
	}
	api.readAll()

	for _, route := range api.operations {
		if id := route.Operation.OperationID; !api.succeeded[id] {
			t.Errorf("%s never succeeded", id)
		}
	}
}

type listedSeries struct {
	ID          string
	Occurrences []struct{ ID string }
}

// A tour calls operations by their ids, and notes which have succeeded.
type tour struct {
	*portal

	operations []*openapitest.Operation
	succeeded  map[string]bool
}

// call is [tour.try] for what must succeed.
func (api *tour) call(id string, values fields) answer {
	api.t.Helper()
	i := slices.IndexFunc(api.operations, func(route *openapitest.Operation) bool { return route.Operation.OperationID == id })
	if i < 0 {
		api.t.Fatalf("there is no operation %s", id)
	}
	got := api.try(api.operations[i], values)
	if got.code >= http.StatusMultipleChoices {
		api.t.Fatalf("%s is answered with %d: %s", id, got.code, got.body)
	}
	return got
}

// readAll tries every GET, so that refusals are checked too.
func (api *tour) readAll() {
	api.t.Helper()
	for _, route := range api.operations {
		if route.Method == http.MethodGet {
			api.try(route, nil)
		}
	}
}

// try sends an operation's examples. The values replace parameters, or else fields of the body.
func (api *tour) try(route *openapitest.Operation, values fields) answer {
	api.t.Helper()
	operation, path, header, values := route.Operation, route.Path, http.Header{}, maps.Clone(values)
	for _, reference := range operation.Parameters {
		parameter := reference.Value
		value := fmt.Sprint(cmp.Or(values[parameter.Name], parameter.Example, "none"))
		delete(values, parameter.Name)
		if parameter.In == openapi3.ParameterInPath {
			path = strings.Replace(path, "{"+parameter.Name+"}", value, 1)
		} else if parameter.Required {
			header.Set(parameter.Name, value)
		}
	}
	if len(*operation.Security) > 0 {
		header.Set("Authorization", "Bearer "+api.adminToken())
	}
	var body bytes.Buffer
	if operation.RequestBody != nil {
		example := maps.Clone(operation.RequestBody.Value.Content.Get("application/json").Example.(map[string]any))
		maps.Copy(example, values)
		must(api.t, json.NewEncoder(&body).Encode(example))
	}

	request, err := http.NewRequestWithContext(api.t.Context(), route.Method, api.url(path), &body)
	must(api.t, err)
	request.Header = header
	got, err := exchange(&http.Client{Timeout: testenv.Patience}, request)
	must(api.t, err)
	if got.code < http.StatusMultipleChoices {
		api.succeeded[got.operation] = true
	}
	return got
}
