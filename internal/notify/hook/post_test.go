package hook_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/statusportal/portal/internal/notify/hook"
	"github.com/statusportal/portal/internal/testenv"
)

func TestAnswersDecideWhetherToRetry(t *testing.T) {
	for _, test := range []struct {
		code       int
		retryAfter string
		isFinal    bool
		wait       time.Duration
	}{
		{code: 307, isFinal: true},
		{code: 400, isFinal: true},
		{code: 404, isFinal: true},
		{code: 410, isFinal: true},
		{code: 408, wait: time.Second},
		{code: 500, wait: time.Second},
		{code: 429, retryAfter: "7.5", wait: 7500 * time.Millisecond},
		{code: 429, retryAfter: "1e300", wait: time.Hour},
		{code: 503, retryAfter: "Fri, 01 Jan 2100 00:00:00 GMT", wait: time.Hour},
		{code: 503, retryAfter: "NaN", wait: time.Second},
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
			if request.URL.Path != "/hushhush" {
				return
			}
			w.Header().Set("Retry-After", test.retryAfter)
			w.Header().Set("Location", "/elsewhere")
			w.WriteHeader(test.code)
			fmt.Fprint(w, "Cannot POST ", request.URL)
		}))
		failure := hook.NewClient().Post(t.Context(), server.URL+"/hushhush", nil, []byte("{}"))
		server.Close()
		if failure == nil || failure.IsFinal != test.isFinal || (!test.isFinal && failure.Wait(1) != test.wait) ||
			!strings.Contains(failure.Reason, fmt.Sprint(test.code)) || strings.Contains(failure.Reason, "hushhush") {
			t.Errorf("%+v gives %#v", test, failure)
		}
	}
}

func TestAClosedPortIsRetriedAndNotNamed(t *testing.T) {
	failure := hook.NewClient().Post(t.Context(), "http://"+testenv.ReserveAddress(t)+"/hushhush", nil, nil)
	if failure == nil || failure.IsFinal || failure.Reason != "The server refused the connection." {
		t.Fatalf("got %#v", failure)
	}
	if waits := fmt.Sprint(failure.Wait(1), failure.Wait(4), failure.Wait(500)); waits != "1s 8s 5m0s" {
		t.Errorf("the waits are %s", waits)
	}
}
