package fleet

import (
	"bytes"
	"errors"
	"log/slog"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/prometheus/client_golang/prometheus"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/escalation"
	"github.com/statusportal/portal/domain/redact"
	"github.com/statusportal/portal/domain/sigobserve"
	"github.com/statusportal/portal/domain/sigreport"
	"github.com/statusportal/portal/internal/config"
	"github.com/statusportal/portal/internal/store"
	"github.com/statusportal/portal/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("unexpected error: %v (cause: %v)", err, errors.Unwrap(err))
	}
}

func wantEqual[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// payments is a source in which each forgery raises the level, and a second call empties the bucket.
func payments() config.Source {
	policy := escalation.DefaultConfig()
	policy.Mode, policy.MinSamples, policy.Rate, policy.Burst = escalation.ModeEnforce, 1, 0.01, 1
	policy.BlockDuration, policy.SoftDuration, policy.DeescalateAfter = time.Hour, 2*time.Hour, 2*time.Hour
	return config.Source{Name: "payments", Network: "main", Policy: policy}
}

func only(source config.Source) config.Escalation {
	return config.Escalation{Given: map[string]config.Source{source.Name: source}}
}

// A replica is a fleet without its loops.
type replica struct {
	*Fleet

	t        *testing.T
	registry *prometheus.Registry
	log      bytes.Buffer
}

func newReplica(t *testing.T, db *store.Store, source config.Source) *replica {
	t.Helper()
	r := &replica{t: t, registry: prometheus.NewRegistry()}
	var err error
	r.Fleet, err = New(Options{Store: db, Registerer: r.registry, Logger: slog.New(slog.NewTextHandler(&r.log, nil))}, only(source), redact.Known{})
	must(t, err)
	must(t, r.Prepare(t.Context()))
	return r
}

func (r *replica) report(events ...sigreport.Event) {
	r.t.Helper()
	must(r.t, r.Take(sigreport.Batch{Source: "payments", Events: events}))
}

func (r *replica) repeat(times int, event sigreport.Event) {
	r.t.Helper()
	r.report(slices.Repeat([]sigreport.Event{event}, times)...)
}

func forgery(principal string) sigreport.Event {
	return sigreport.Event{Op: sigobserve.OpVerify, Principal: principal, Outcome: sigobserve.OutcomeInvalid}
}

func call(principal string) sigreport.Event {
	return sigreport.Event{Op: sigobserve.OpOwnerVerifier, Principal: principal, Outcome: sigobserve.OutcomeOK, Metered: true}
}

// sync returns how many writes it took to store everything.
func (r *replica) sync() (writes int) {
	r.t.Helper()
	for ; writes < 20; writes++ {
		wrote, err := r.Sync(r.t.Context())
		must(r.t, err)
		if !wrote {
			return writes
		}
	}
	r.t.Fatal("the replica never stops writing")
	return writes
}

func (r *replica) release(principal string) error {
	_, err := r.Release(r.t.Context(), access.Caller{Actor: access.Host()}, ReleaseRequest{Principal: principal}, "")
	return err
}

func (r *replica) principals() []sigreport.Standing {
	r.t.Helper()
	list, err := r.Principals("")
	must(r.t, err)
	return list
}

func (r *replica) wantLevels(want ...string) {
	r.t.Helper()
	var got []string
	for _, standing := range r.principals() {
		got = append(got, standing.Principal+" "+string(standing.Level))
	}
	wantEqual(r.t, "the levels", got, want)
}

func (r *replica) paymentsReport() Report {
	r.t.Helper()
	reports, err := r.Reports(r.t.Context(), Search{MaxStandings: 1, MaxTransitions: 2 * maxTransitions})
	must(r.t, err)
	return reports[1]
}

// wantTransitions takes them oldest first.
func (r *replica) wantTransitions(want ...string) {
	r.t.Helper()
	var got []string
	for _, transition := range slices.Backward(r.paymentsReport().Transitions) {
		got = append(got, string(transition.Level)+" "+string(transition.Reason))
	}
	wantEqual(r.t, "the transitions", got, want)
}
