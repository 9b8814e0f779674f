package sigstack_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/statusportal/portal/client/sigstack"
	"github.com/statusportal/portal/domain/sigobserve"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newMetrics(t *testing.T, registry prometheus.Registerer, source sigstack.Source) *sigstack.Metrics {
	t.Helper()
	metrics, err := sigstack.NewMetrics(registry, source)
	must(t, err)
	return metrics
}

func scrape(registry prometheus.Gatherer) string {
	response := httptest.NewRecorder()
	promhttp.HandlerFor(registry, promhttp.HandlerOpts{}).ServeHTTP(response, httptest.NewRequest(http.MethodGet, "/", nil))
	return response.Body.String()
}

// wantSamples looks for whole lines of a scrape, from which it drops the source labels that are empty.
func wantSamples(t *testing.T, registry prometheus.Gatherer, samples ...string) {
	t.Helper()
	got := strings.NewReplacer(`channel="",`, "", `,namespace="",network=""`, "", `namespace="",network="",`, "").Replace(scrape(registry))
	for _, sample := range samples {
		if !strings.Contains(got, "\n"+sample+"\n") {
			t.Errorf("the scrape lacks %s", sample)
		}
	}
}

// busyRegistry has seen events that move each of the seven metrics.
func busyRegistry(t *testing.T) *prometheus.Registry {
	t.Helper()
	registry := prometheus.NewPedanticRegistry()
	metrics := newMetrics(t, registry, sigstack.Source{})
	for _, event := range []sigobserve.Event{
		{Op: "verify", Role: "owner", Outcome: "invalid", Duration: time.Second},
		{Op: "verify", Role: "owner", Outcome: "throttled"},
		{Op: "get_signer", Outcome: "ok", Path: "cache", Cache: "hit"},
		{Op: "get_signer", Outcome: "ok", Path: "fallback", Cache: "miss", Duration: time.Second},
		{Op: "get_signer", Outcome: "error", Path: "fallback", Cache: "miss", Duration: time.Second},
		{Op: "escalation", Previous: "normal", Level: "soft", Reason: "rate"},
		{Op: "escalation", Previous: "normal", Level: "soft", Reason: "rate"},
		{Op: "escalation", Previous: "soft", Level: "blocked", Reason: "error_rate"},
		{Op: "escalation", Previous: "soft", Level: "normal", Reason: "quiet_period"},
	} {
		metrics.Observe(event)
	}
	return registry
}

func TestEventsMoveTheMetrics(t *testing.T) {
	t.Parallel()
	wantSamples(t, busyRegistry(t),
		`identity_signature_operations_total{op="verify",outcome="invalid",role="owner"} 1`,
		`identity_signature_operations_total{op="verify",outcome="throttled",role="owner"} 1`,
		`identity_signature_operations_total{op="get_signer",outcome="ok",role="unknown"} 2`,
		`identity_signature_operation_duration_seconds_count{op="verify"} 1`,
		`identity_signature_operation_duration_seconds_sum{op="verify"} 1`,
		`identity_signer_cache_lookups_total{result="hit"} 1`,
		`identity_signer_cache_lookups_total{result="miss"} 2`,
		`identity_signer_resolutions_total{outcome="cache"} 1`,
		`identity_signer_resolutions_total{outcome="fallback"} 1`,
		`identity_get_signer_duration_seconds_sum{path="fallback"} 2`,
		`identity_throttle_escalations_total{level="soft",reason="rate"} 2`,
		`identity_throttle_escalations_total{level="normal",reason="quiet_period"} 1`,
		`identity_throttled_principals{level="soft"} 0`,
		`identity_throttled_principals{level="blocked"} 1`,
	)
}

func TestWhatAlertsReadStartsAtZero(t *testing.T) {
	t.Parallel()
	registry := prometheus.NewRegistry()
	newMetrics(t, registry, sigstack.Source{})
	wantSamples(t, registry,
		`identity_signature_operations_total{op="verify",outcome="invalid",role="auditor"} 0`,
		`identity_signature_operations_total{op="owner_verifier",outcome="throttled",role="owner"} 0`,
		`identity_signature_operations_total{op="bind",outcome="throttled",role="unknown"} 0`,
		`identity_throttled_principals{level="blocked"} 0`,
	)
}

func TestSourcesShareARegistry(t *testing.T) {
	t.Parallel()
	registry := prometheus.NewPedanticRegistry()
	var wg sync.WaitGroup
	for _, channel := range []string{"a", "b", "b"} {
		metrics := newMetrics(t, registry, sigstack.Source{Network: "main", Channel: channel, Namespace: "pay"})
		for range 4 {
			wg.Go(func() { metrics.Observe(sigobserve.Event{Op: "get_signer", Outcome: "ok", Cache: "hit"}) })
		}
	}
	wg.Wait()
	wantSamples(t, registry,
		`identity_signer_cache_lookups_total{channel="a",namespace="pay",network="main",result="hit"} 4`,
		`identity_signer_cache_lookups_total{channel="b",namespace="pay",network="main",result="hit"} 8`,
	)
}

func TestNoLabelHoldsWhatAnEventMadeUp(t *testing.T) {
	t.Parallel()
	const stray = "stray"
	registry := prometheus.NewRegistry()
	metrics := newMetrics(t, registry, sigstack.Source{})
	for _, op := range []sigobserve.Op{stray, sigobserve.OpGetSigner, sigobserve.OpEscalation} {
		metrics.Observe(sigobserve.Event{Op: op, Principal: stray, Role: stray, Outcome: stray, Path: stray, Cache: stray, Level: stray, Reason: stray})
	}
	wantSamples(t, registry, `identity_signature_operations_total{op="other",outcome="other",role="unknown"} 1`)
	if got := scrape(registry); strings.Contains(got, stray) {
		t.Errorf("a label holds %q:\n%s", stray, got)
	}
}

func TestMetricsThatCannotBeRegistered(t *testing.T) {
	t.Parallel()
	registry := prometheus.NewRegistry()
	registry.MustRegister(prometheus.NewGauge(prometheus.GaugeOpts{Name: "identity_throttled_principals"}))
	for cause, source := range map[string]sigstack.Source{"identity_throttled_principals": {}, "UTF-8": {Channel: "\xff"}} {
		if _, err := sigstack.NewMetrics(registry, source); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want an error about %s", err, cause)
		}
	}
}

func TestCountingAllocatesNothing(t *testing.T) {
	metrics := newMetrics(t, prometheus.NewRegistry(), sigstack.Source{})
	event := sigobserve.Event{Op: "get_signer", Outcome: "ok", Path: "cache", Cache: "hit", Duration: time.Microsecond}
	if n := testing.AllocsPerRun(100, func() { metrics.Observe(event) }); n != 0 {
		t.Errorf("%v allocations an event", n)
	}
}
