package sigstack_test

import (
	"errors"
	"log/slog"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/statusportal/portal/client/sigstack"
	"github.com/statusportal/portal/domain/escalation"
	"github.com/statusportal/portal/domain/redact"
	"github.com/statusportal/portal/domain/sigobserve"
)

func TestABadPolicyIsRefusedAndRegistersNothing(t *testing.T) {
	t.Parallel()
	registry, policy := prometheus.NewRegistry(), escalation.DefaultConfig()
	policy.MinSamples = 0
	_, err := sigstack.New(sigstack.Source{Name: "payments"}, policy, sigstack.WithRegisterer(registry))
	if err == nil || !strings.Contains(err.Error(), "payments") || !strings.Contains(err.Error(), "minSamples") {
		t.Errorf("got %v, want the source and the key", err)
	}
	if got := scrape(registry); got != "" {
		t.Errorf("the registry holds:\n%s", got)
	}
}

func TestAnObserverHearsOfAFailureAndThenItsEscalation(t *testing.T) {
	t.Parallel()
	registry, policy := prometheus.NewRegistry(), escalation.DefaultConfig()
	policy.MinSamples = 1
	var heard []sigobserve.Op
	stack, err := sigstack.New(sigstack.Source{}, policy,
		sigstack.WithRegisterer(registry), sigstack.WithLogger(slog.New(slog.DiscardHandler)),
		sigstack.WithObserver(sigobserve.ObserverFunc(func(e sigobserve.Event) { heard = append(heard, e.Op) })))
	must(t, err)

	stack.Observe(sigobserve.Event{Op: "verify", Principal: "ab12", Outcome: "invalid"})
	if want := []sigobserve.Op{"verify", "escalation"}; !slices.Equal(heard, want) {
		t.Errorf("heard %v, want %v", heard, want)
	}
	if !stack.Release("ab12") {
		t.Error("the principal was not above normal")
	}
	wantSamples(t, registry,
		`identity_throttle_escalations_total{level="normal",reason="released"} 1`,
		`identity_throttled_principals{level="soft"} 0`,
	)
}

func TestAnOrdinaryOperationAllocatesNothing(t *testing.T) {
	stack, err := sigstack.New(sigstack.Source{}, escalation.DefaultConfig(), sigstack.WithRegisterer(prometheus.NewRegistry()))
	must(t, err)
	event := sigobserve.Event{Op: "verify", Principal: "ab12", Role: "owner", Outcome: "ok", Metered: true}
	n := testing.AllocsPerRun(100, func() {
		must(t, stack.Allow(event.Principal))
		stack.Observe(event)
	})
	if n != 0 {
		t.Errorf("%v allocations an operation", n)
	}
}

func TestWithRedactionHidesWhatIsKnown(t *testing.T) {
	t.Parallel()
	for _, known := range []redact.Known{{}, {InternalDomains: []string{"acme-keys.com"}}} {
		var log lines
		stack, err := sigstack.New(sigstack.Source{}, escalation.DefaultConfig(),
			sigstack.WithRegisterer(prometheus.NewRegistry()), sigstack.WithLogger(slog.New(&log)), sigstack.WithRedaction(known))
		must(t, err)
		stack.Observe(sigobserve.Event{Op: sigobserve.OpSign, Outcome: sigobserve.OutcomeError, Err: errors.New("hsm.acme-keys.com is busy")})
		if got := log.String(); !strings.Contains(got, "is busy") || strings.Contains(got, "acme-keys") != (known.InternalDomains == nil) {
			t.Errorf("knowing %v, the log has %q", known.InternalDomains, got)
		}
	}
}

func TestGaugesFollowAdoptionAndReconfiguration(t *testing.T) {
	t.Parallel()
	registry := prometheus.NewRegistry()
	stack, err := sigstack.New(sigstack.Source{}, escalation.DefaultConfig(),
		sigstack.WithRegisterer(registry), sigstack.WithLogger(slog.New(slog.DiscardHandler)))
	must(t, err)
	for _, level := range []sigobserve.Level{sigobserve.LevelSoft, sigobserve.LevelBlocked, sigobserve.LevelBlocked, sigobserve.LevelSoft} {
		stack.Adopt(escalation.Standing{Principal: "a", Level: level, Until: time.Now().Add(time.Hour)})
	}
	stack.Observe(sigobserve.Event{Op: sigobserve.OpEscalation, Principal: "b", Level: sigobserve.LevelSoft})
	wantSamples(t, registry, `identity_throttled_principals{level="soft"} 0`, `identity_throttled_principals{level="blocked"} 1`)
	if !stack.Meter("a", time.Now()) || stack.Allow("a") != nil {
		t.Error("monitor must tell of a refusal and not make it")
	}

	off := stack.Config()
	off.Mode = escalation.ModeOff
	must(t, stack.Reconfigure(off))
	wantSamples(t, registry, `identity_throttled_principals{level="blocked"} 0`)
}
