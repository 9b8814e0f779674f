package probe_test

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/probe"
	"github.com/statusportal/portal/internal/testenv"
)

const (
	// patience is generous because CI runs many packages at once on few cores.
	patience = 30 * time.Second
	// shortTimeout is for targets that never answer.
	shortTimeout = 300 * time.Millisecond
)

func TestMain(m *testing.M) {
	serveIfBenchmarkMock()
	testenv.Main(m)
}

// specFor returns a critical dependency whose every result counts.
func specFor(target string) probe.Spec {
	return probe.Spec{
		Dependency: status.Dependency{ID: "subject", Criticality: status.Critical},
		Target:     target, Interval: time.Hour, Timeout: patience, FailAfter: 1,
	}
}

// A rig is a Runner that asks no real resolver, and what it has announced.
type rig struct {
	*probe.Runner

	mu      sync.Mutex
	changes []status.DependencyState
}

func newRig(options probe.Options, specs ...probe.Spec) *rig {
	r := &rig{}
	options.OnChange = func(_ string, state status.DependencyState) {
		r.Diagnostics() // Would hang if a lock were held.
		r.mu.Lock()
		defer r.mu.Unlock()
		r.changes = append(r.changes, state)
	}
	if options.Resolver == nil {
		options.Resolver = &net.Resolver{PreferGo: true, Dial: func(context.Context, string, string) (net.Conn, error) {
			return nil, errors.New("there is no resolver in this test")
		}}
	}
	r.Runner = probe.NewRunner(options)
	r.Configure(specs, nil)
	return r
}

// start runs the Runner until stop is called or the test ends.
func (r *rig) start(tb testing.TB) (stop func()) {
	tb.Helper()
	ctx, cancel := context.WithCancel(tb.Context())
	var running sync.WaitGroup
	running.Go(func() { r.Run(ctx) })
	stop = func() {
		cancel()
		running.Wait()
	}
	tb.Cleanup(stop)
	return stop
}

func (r *rig) refresh(t *testing.T) status.Diagnostic {
	t.Helper()
	if err := r.Refresh(t.Context()); err != nil {
		t.Fatal(err)
	}
	return r.Diagnostics()[0]
}

func (r *rig) wantChanges(t *testing.T, want ...status.DependencyState) {
	t.Helper()
	r.mu.Lock()
	defer r.mu.Unlock()
	if !slices.Equal(r.changes, want) {
		t.Fatalf("the changes are %v, want %v", r.changes, want)
	}
}

func probeOnce(t *testing.T, spec probe.Spec) status.Diagnostic {
	t.Helper()
	return newRig(probe.Options{}, spec).refresh(t)
}

// An outcome is a state, with parts of the error and the remediation. The zero outcome is health.
type outcome struct {
	state         status.DependencyState
	problem, hint string
}

func down(problem, hint string) outcome { return outcome{status.Unavailable, problem, hint} }

func (want outcome) check(t *testing.T, got status.Diagnostic) {
	t.Helper()
	problem := ""
	if got.Error != nil {
		problem = *got.Error
	}
	fits := got.State == want.state && strings.Contains(problem, want.problem) && strings.Contains(got.Remediation, want.hint)
	if want == (outcome{}) {
		fits = got.State == status.Healthy && got.CheckedAt != nil && got.Error == nil && got.Remediation == ""
	}
	if !fits {
		t.Errorf("got %s, %q, %q; want %+v", got.State, problem, got.Remediation, want)
	}
}

func wantHealthy(t *testing.T, got status.Diagnostic) {
	t.Helper()
	outcome{}.check(t, got)
}

// wantTimeout probes a target that does not answer.
func wantTimeout(t *testing.T, spec probe.Spec) {
	t.Helper()
	spec.Timeout = shortTimeout
	started := time.Now()
	down("no answer within 300ms", "hung or overloaded").check(t, probeOnce(t, spec))
	if took := time.Since(started); took > shortTimeout+2*time.Second {
		t.Errorf("the probe took %v", took)
	}
}

func serveHTTP(t *testing.T, handler http.HandlerFunc) string {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

// serveTCP hands each connection to serve, closes it afterwards, and returns the address.
func serveTCP(t *testing.T, serve func(net.Conn)) string {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			go func() {
				defer conn.Close()
				serve(conn)
			}()
		}
	}()
	return listener.Addr().String()
}
