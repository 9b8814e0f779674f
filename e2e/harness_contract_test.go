package e2e

import (
	"flag"
	"net/http"
	"sync"
	"testing"

	"github.com/statusportal/portal/internal/openapi/openapitest"
)

// contract is the OpenAPI document, which all that [exchange] sends and receives must fit.
var contract = sync.OnceValues(openapitest.Load)

// checkExchange returns the id of the operation that was called; empty if the document has none.
func checkExchange(response *http.Response, body []byte) (operationID string, err error) {
	// Tests also call other servers, which lack this header.
	if response.Header.Get("X-Content-Type-Options") == "" || isBenchmarking() {
		return "", nil
	}
	document, err := contract()
	if err != nil {
		return "", err
	}
	return document.Check(response, body)
}

// isBenchmarking reports that the time of a check would skew what is measured.
func isBenchmarking() bool { return flag.Lookup("test.bench").Value.String() != "" }

func checkPush(t *testing.T, message string) {
	t.Helper()
	document, err := contract()
	must(t, err)
	must(t, document.CheckPush([]byte(message)))
}
