package sigfleet_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/statusportal/portal/client"
	"github.com/statusportal/portal/client/sigfleet"
	"github.com/statusportal/portal/domain/escalation"
	"github.com/statusportal/portal/domain/redact"
	"github.com/statusportal/portal/domain/sigobserve"
	"github.com/statusportal/portal/domain/sigreport"
)

const (
	honest = "aa"
	forger = "ff"
	secret = "marmalade-sandwich"
)

// A fakePortal is a transport, so that it can run on a test's clock.
type fakePortal struct {
	mu       sync.Mutex
	skew     time.Duration
	verdicts sigreport.Verdicts
	version  int
	// fault, if set, is asked first. It returns nothing to leave a request to the portal.
	fault   func(*http.Request) (*http.Response, error)
	calls   int
	events  []sigreport.Event
	batches int
}

func (p *fakePortal) now() time.Time { return time.Now().Add(p.skew) }

// change edits the portal, and gives members the second that they have to follow.
func (p *fakePortal) change(edit func()) {
	p.mu.Lock()
	edit()
	p.version++
	p.mu.Unlock()
	pass(time.Second)
}

func (p *fakePortal) RoundTrip(r *http.Request) (*http.Response, error) {
	p.mu.Lock()
	p.calls++
	fault := p.fault
	p.mu.Unlock()
	if fault != nil {
		if response, err := fault(r); response != nil || err != nil {
			return response, err
		}
	}
	return p.serve(r)
}

func (p *fakePortal) serve(r *http.Request) (*http.Response, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if r.Method == http.MethodGet {
		etag := strconv.Quote(strconv.Itoa(p.version))
		if r.Header.Get("If-None-Match") == etag {
			return respond(http.StatusNotModified, ""), nil
		}
		p.verdicts.Now = p.now()
		body, err := json.Marshal(p.verdicts)
		response := respond(http.StatusOK, string(body))
		response.Header.Set("ETag", etag)
		return response, err
	}
	body, err := io.ReadAll(r.Body)
	batch, refusal := sigreport.DecodeBatch(body)
	if refusal != nil || len(body) > 1<<20 {
		return nil, fmt.Errorf("a bad batch of %d bytes: %w", len(body), refusal)
	}
	p.events, p.batches = append(p.events, batch.Events...), p.batches+1
	return respond(http.StatusAccepted, ""), err
}

func respond(code int, body string) *http.Response {
	recorder := httptest.NewRecorder()
	recorder.WriteHeader(code)
	_, _ = recorder.WriteString(body)
	return recorder.Result()
}

func freeze(r *http.Request) (*http.Response, error) {
	<-r.Context().Done()
	return nil, r.Context().Err()
}

// A rig is a member beside its portal. Read its fields only while the bubble is idle.
type rig struct {
	*sigfleet.Member

	tb       testing.TB
	portal   *fakePortal
	registry *prometheus.Registry
	log      strings.Builder
}

// strict goes soft after two forgeries, and blocks after two more.
func strict() escalation.Config {
	policy := escalation.DefaultConfig()
	policy.Mode, policy.MinSamples = escalation.ModeEnforce, 2
	return policy
}

func newRig(tb testing.TB) *rig {
	tb.Helper()
	r := &rig{tb: tb, portal: new(fakePortal), registry: prometheus.NewRegistry()}
	r.portal.verdicts = sigreport.Verdicts{Source: "default", Policy: strict()}
	api, err := client.New("http://portal.invalid", "token", client.WithAPIHTTPClient(&http.Client{Transport: r.portal}))
	if err != nil {
		tb.Fatal(err)
	}
	r.Member, err = sigfleet.New(sigfleet.Config{
		Portal: api, Policy: strict(), Registerer: r.registry,
		Logger: slog.New(slog.NewTextHandler(&r.log, nil)), Redaction: redact.Known{Secrets: []string{secret}},
	})
	if err != nil {
		tb.Fatal(err)
	}
	return r
}

// start runs the member until the test ends, or until stop, which waits for it.
func (r *rig) start() (stop func()) {
	ctx, cancel := context.WithCancel(r.tb.Context())
	var running sync.WaitGroup
	running.Go(func() { r.Run(ctx) })
	stop = func() {
		cancel()
		running.Wait()
	}
	r.tb.Cleanup(stop)
	synctest.Wait()
	return stop
}

func inBubble(t *testing.T, test func(*rig)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) { test(newRig(t)) })
}

func pass(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

func verification(principal string, outcome sigobserve.Outcome) sigobserve.Event {
	return sigobserve.Event{Op: sigobserve.OpVerify, Principal: principal, Outcome: outcome}
}

func (r *rig) observe(times int, e sigobserve.Event) {
	for range times {
		r.Observe(e)
	}
}

func (r *rig) earnBlock() { r.observe(4, verification(forger, sigobserve.OutcomeInvalid)) }

func (r *rig) wantRefused(when string, want bool) {
	r.tb.Helper()
	if err := r.Allow(forger); (err != nil) != want {
		r.tb.Errorf("%s, Allow gives %v", when, err)
	}
}

func (r *rig) wantCounts(taken int, dropped uint64) {
	r.tb.Helper()
	if len(r.portal.events) != taken || r.Dropped() != dropped {
		r.tb.Errorf("%d events taken and %d dropped, want %d and %d", len(r.portal.events), r.Dropped(), taken, dropped)
	}
}

func (r *rig) wantLogged(times int, text string) {
	r.tb.Helper()
	if got := strings.Count(r.log.String(), text); got != times {
		r.tb.Errorf("%q is logged %d times, want %d:\n%.2000s", text, got, times, &r.log)
	}
}
