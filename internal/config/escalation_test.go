package config_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/statusportal/portal/domain/escalation"
	"github.com/statusportal/portal/internal/config"
)

func TestEscalationAlwaysHasTwoSources(t *testing.T) {
	for name, loaded := range map[string]*config.Config{
		"no file":        config.Default(),
		"another source": mustLoad(t, "escalation: {payments: {mode: enforce}}", nil),
		"an empty one":   mustLoad(t, "escalation:\n  default:\n", nil),
	} {
		for asked, want := range map[string]config.Source{
			"":       {Name: "default", Policy: escalation.DefaultConfig()},
			"Portal": {Name: "portal", Namespace: "portal", Policy: escalation.DefaultConfig()},
		} {
			if got, ok := loaded.Escalation.Source(asked); !ok || got != want {
				t.Errorf("%s: the source %q is %+v, want %+v", name, asked, got, want)
			}
		}
		if _, ok := loaded.Escalation.Source("ledger"); ok {
			t.Errorf("%s: there is a source that the file does not name", name)
		}
	}
}

func TestEscalationReadsEveryKey(t *testing.T) {
	loaded := mustLoad(t, `
escalation:
  default: {mode: off, rate: -1}
  Payments:
    network: main
    channel: eu
    namespace: tokens
    mode: Enforce
    rate: 0.5
    burst: 3
    window: 30s
    minSamples: 7
    errorRateThreshold: 2
    invalidSignatureRateThreshold: 0.1
    quotaReductionFactor: 1
    softDuration: 250ms
    blockDuration: 2m
    deescalateAfter: 3m
    idleTTL: 1h
    maxPrincipals: 1000
    degrade: {component: API, blocked: 5}
`, nil)
	want := config.Source{
		Name: "payments", Network: "main", Channel: "eu", Namespace: "tokens",
		Policy: escalation.Config{
			Mode: escalation.ModeEnforce, Rate: 0.5, Burst: 3, Window: 30 * time.Second, MinSamples: 7,
			ErrorRateThreshold: 2, InvalidSignatureRateThreshold: 0.1, QuotaReductionFactor: 1,
			SoftDuration: 250 * time.Millisecond, BlockDuration: 2 * time.Minute, DeescalateAfter: 3 * time.Minute,
			IdleTTL: time.Hour, MaxPrincipals: 1000,
		},
		Degrade: config.Degrade{Component: "api", Blocked: 5},
	}
	if got, _ := loaded.Escalation.Source("payments"); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if got, _ := loaded.Escalation.Source("default"); got.Policy.Mode != escalation.ModeOff || got.Policy.Rate != -1 {
		t.Errorf("the default source has %+v, want it off", got.Policy)
	}
}

func TestEscalationRefusesBadValues(t *testing.T) {
	for line, cause := range map[string]string{
		"mode: strict":                          "escalation.pay.mode must be off, monitor or enforce",
		"rate: 0":                               "rate must be a number above zero, or a negative one for off",
		"rate: NaN":                             "rate must be",
		"rate: Inf":                             "rate must be",
		"burst: 0":                              "burst must be a whole number from 1",
		"window: 60":                            "window must be a duration with a unit",
		"softDuration: 0":                       "softDuration must be",
		"blockDuration: -1m":                    "blockDuration must be",
		"minSamples: 1.5":                       "minSamples must be a whole number",
		"errorRateThreshold: 0":                 "errorRateThreshold must be a number above zero",
		"quotaReductionFactor: 1.01":            "quotaReductionFactor must be a number above zero and at most 1",
		"maxprincipals: 5":                      `did you mean "maxPrincipals"?`,
		"degrade: {component: api}":             "degrade.blocked is required",
		"degrade: {blocked: 1}":                 "degrade.component is required",
		"degrade: {component: x, blocked: 1}":   "degrade.component must be one of the components",
		"degrade: {component: api, blocked: 0}": "degrade.blocked must be",
	} {
		_, err := load(t, "escalation:\n  pay:\n    "+line+"\n", nil)
		if got := fmt.Sprint(err); !strings.Contains(got, "portal.yaml:3: ") || !strings.Contains(got, cause) {
			t.Errorf("%s: got %s, want line 3 and %q", line, got, cause)
		}
	}
}

func TestEscalationRefusesBadSources(t *testing.T) {
	var many strings.Builder
	for i := range 99 {
		fmt.Fprintf(&many, "s%d: {}, ", i)
	}
	for sources, cause := range map[string]string{
		"{a/b: {}}":               "must be 1 to 64 of the characters",
		"{pay: {}, PAY: {}}":      "is already used",
		"{null: {}}":              "the name of a source in escalation is empty",
		"{mode: enforce}":         "escalation.mode must be keys and values",
		"[pay]":                   "escalation must be keys and values",
		"{" + many.String() + "}": "at most 100 sources",
	} {
		if _, err := load(t, "escalation: "+sources, nil); !strings.Contains(fmt.Sprint(err), cause) {
			t.Errorf("%.40s: got %v, want %q", sources, err, cause)
		}
	}
}
