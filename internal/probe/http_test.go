package probe_test

import (
	"compress/gzip"
	"crypto/rand"
	"fmt"
	"io"
	"net"
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/probe"
)

func TestHTTPAnswers(t *testing.T) {
	site := serveHTTP(t, func(w http.ResponseWriter, r *http.Request) {
		switch page := r.URL.Path[1:]; page {
		case "loop":
			http.Redirect(w, r, "/loop", http.StatusFound)
		case "moved":
			http.Redirect(w, r, "/500", http.StatusFound)
		case "long":
			fmt.Fprint(w, strings.Repeat(".", 100_000), strings.Repeat("ok", 10_000))
		case "endless":
			writeForever(w)
		case "packed":
			w.Header().Set("Content-Encoding", "gzip")
			writeForever(gzip.NewWriter(w))
		default:
			code, _ := strconv.Atoi(page)
			w.WriteHeader(code)
		}
	})
	tests := []struct {
		name, path string
		expect     probe.Expect
		request    probe.Request
		want       outcome
	}{
		{name: "any 2xx", path: "/204"},
		{name: "a fault", path: "/503", want: down("503 Service Unavailable", "fault of its own")},
		{name: "a wrong path", path: "/404", want: down("404", "expect.status")},
		{name: "refused credentials", path: "/401", want: down("401", "credentials")},
		{name: "a rate limit", path: "/429", want: down("429", "interval")},
		{name: "an expected refusal", path: "/401", expect: probe.Expect{Statuses: []int{200, 401}}},
		{name: "an unexpected success", path: "/200", expect: probe.Expect{Statuses: []int{204}}, want: down("200", "expect.status")},
		{name: "text across reads", path: "/long", expect: probe.Expect{Contains: strings.Repeat("ok", 10_000)}},
		{name: "missing text", path: "/long", expect: probe.Expect{Contains: "fine"}, want: down("expected text", "expect.contains")},
		{name: "a redirect followed", path: "/moved", want: down("500", "")},
		{name: "a redirect not followed", path: "/moved", request: probe.Request{StopAtRedirect: true}},
		{name: "a redirect loop", path: "/loop", want: down("more than 10 redirects", "loop")},
		{name: "an endless body left unread", path: "/endless"},
		{name: "an endless body", path: "/endless", expect: probe.Expect{Contains: "ok"}, want: down("expected text", "first MiB")},
		{name: "a body that unpacks without end", path: "/packed", expect: probe.Expect{Contains: "ok"}, want: down("expected text", "")},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			spec := specFor(site + test.path)
			spec.Expect, spec.Request = test.expect, test.request
			test.want.check(t, probeOnce(t, spec))
		})
	}
}

func writeForever(w io.Writer) {
	for zeros := make([]byte, 64<<10); ; {
		if _, err := w.Write(zeros); err != nil {
			return
		}
	}
}

func TestHTTPSendsTheRequestOnANewConnectionEachTime(t *testing.T) {
	requests, peers := make(chan string, 2), make(chan string, 2)
	site := serveHTTP(t, func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		user, _, _ := r.BasicAuth()
		requests <- strings.Join([]string{r.Method, r.Host, r.RequestURI, r.Header.Get("Accept"), user, string(body)}, " ")
		peers <- r.RemoteAddr
	})
	spec := specFor(strings.Replace(site, "//", "//monitor:"+rand.Text()+"@", 1) + "/check?deep=1")
	spec.Request = probe.Request{Method: "POST", Body: "{}", Headers: map[string]string{"Accept": "text/plain", "Host": "shop.test"}}
	r := newRig(probe.Options{}, spec)
	r.refresh(t)
	wantHealthy(t, r.refresh(t))

	if got, want := <-requests, "POST shop.test /check?deep=1 text/plain monitor {}"; got != want {
		t.Errorf("the request was %q, want %q", got, want)
	}
	if first, second := <-peers, <-peers; first == second {
		t.Errorf("both probes came from %s", first)
	}
}

func TestNothingPrivateFollowsARedirectToAnotherHost(t *testing.T) {
	secret := rand.Text()
	seen := make(chan string, 1)
	other := serveHTTP(t, func(_ http.ResponseWriter, r *http.Request) { seen <- fmt.Sprint(r.RequestURI, r.Header) })
	site := serveHTTP(t, func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.Header.Get("X-Api-Key") != secret:
			w.WriteHeader(http.StatusUnauthorized)
		case r.URL.Path == "/":
			http.Redirect(w, r, "/next?token="+secret, http.StatusTemporaryRedirect)
		default:
			http.Redirect(w, r, other, http.StatusTemporaryRedirect)
		}
	})
	spec := specFor(site + "/?token=" + secret)
	spec.Request.Headers = map[string]string{"X-Api-Key": secret, "Authorization": "Bearer " + secret}
	wantHealthy(t, probeOnce(t, spec))
	if request := <-seen; strings.Contains(request, secret) {
		t.Errorf("the other host got %s", request)
	}

	spec.Request.Method, spec.Request.Body = "POST", secret
	down("body to be sent to another host", "final address").check(t, probeOnce(t, spec))
	if len(seen) > 0 {
		t.Error("the other host got the body")
	}
}

func TestHTTPIgnoresTheEnvironmentsProxy(t *testing.T) {
	var proxied atomic.Bool
	t.Setenv("HTTP_PROXY", serveHTTP(t, func(http.ResponseWriter, *http.Request) { proxied.Store(true) }))
	// By name, since no proxy is ever used for a loopback address.
	down("DNS lookup failed", "resolver").check(t, probeOnce(t, specFor("http://shop.test")))
	if proxied.Load() {
		t.Error("the probe went through the proxy")
	}
}

func TestABodyThatStallsTimesOut(t *testing.T) {
	spec := specFor(serveHTTP(t, func(w http.ResponseWriter, r *http.Request) {
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	}))
	spec.Expect.Contains = "ok"
	wantTimeout(t, spec)
}

func TestASlowAnswerDegrades(t *testing.T) {
	spec := specFor(serveHTTP(t, func(http.ResponseWriter, *http.Request) { time.Sleep(20 * time.Millisecond) }))
	spec.SlowAfter = 10 * time.Millisecond
	var reported time.Duration
	got := newRig(probe.Options{OnResult: func(_ string, latency time.Duration) { reported = latency }}, spec).refresh(t)

	outcome{status.Slow, "more than 10ms", "slowAfter"}.check(t, got)
	if got.LatencyMs < 20 || got.Recent[0].Latency != reported || got.Recent[0].Failed {
		t.Errorf("the latency is %v ms, reported as %v, with the samples %v", got.LatencyMs, reported, got.Recent)
	}
}

func TestAServerThatHangsUp(t *testing.T) {
	address := serveTCP(t, func(conn net.Conn) { _, _ = conn.Read(make([]byte, 4096)) })
	down("closed", "hung up").check(t, probeOnce(t, specFor("http://"+address)))
	wantHealthy(t, probeOnce(t, specFor("tcp://"+address)))
}
