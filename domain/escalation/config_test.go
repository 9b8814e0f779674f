package escalation_test

import (
	"math"
	"strings"
	"testing"
	"time"

	"github.com/statusportal/portal/domain/escalation"
)

func TestDefaultConfig(t *testing.T) {
	want := escalation.Config{
		Mode: "monitor", Rate: 200, Burst: 400, Window: time.Minute, MinSamples: 50,
		ErrorRateThreshold: 0.5, InvalidSignatureRateThreshold: 0.2, QuotaReductionFactor: 0.25,
		SoftDuration: 5 * time.Minute, BlockDuration: time.Minute, DeescalateAfter: 5 * time.Minute,
		IdleTTL: 10 * time.Minute, MaxPrincipals: 1_000_000,
	}
	if got := escalation.DefaultConfig(); got != want {
		t.Errorf("DefaultConfig = %+v, want %+v", got, want)
	}
}

func TestValueOutOfRangeIsRefusedByItsKey(t *testing.T) {
	type config = escalation.Config
	for _, tt := range []struct {
		key   string
		spoil func(*config)
	}{
		{"mode", func(c *config) { c.Mode = "Enforce" }},
		{"rate", func(c *config) { c.Rate = 0 }},
		{"rate", func(c *config) { c.Rate = math.NaN() }},
		{"rate", func(c *config) { c.Rate = math.Inf(1) }},
		{"burst", func(c *config) { c.Burst = 0 }},
		{"window", func(c *config) { c.Window = 0 }},
		{"minSamples", func(c *config) { c.MinSamples = 0 }},
		{"errorRateThreshold", func(c *config) { c.ErrorRateThreshold = 0 }},
		{"invalidSignatureRateThreshold", func(c *config) { c.InvalidSignatureRateThreshold = math.NaN() }},
		{"quotaReductionFactor", func(c *config) { c.QuotaReductionFactor = 0 }},
		{"quotaReductionFactor", func(c *config) { c.QuotaReductionFactor = 1.01 }},
		{"softDuration", func(c *config) { c.SoftDuration = 0 }},
		{"blockDuration", func(c *config) { c.BlockDuration = -1 }},
		{"deescalateAfter", func(c *config) { c.DeescalateAfter = 0 }},
		{"idleTTL", func(c *config) { c.IdleTTL = 0 }},
		{"maxPrincipals", func(c *config) { c.Mode, c.MaxPrincipals = escalation.ModeOff, 0 }},
	} {
		c := escalation.DefaultConfig()
		tt.spoil(&c)
		if _, err := escalation.New(c); err == nil || !strings.HasPrefix(err.Error(), tt.key+" must be ") {
			t.Errorf("New with a bad %s: error = %v", tt.key, err)
		}
	}
}

func TestHugeDurationsDoNotOverflow(t *testing.T) {
	c := enforcing()
	c.Rate, c.Burst = math.SmallestNonzeroFloat64, 1
	c.Window, c.SoftDuration, c.DeescalateAfter, c.IdleTTL = math.MaxInt64, math.MaxInt64, math.MaxInt64, math.MaxInt64
	r := newRig(t, c)
	r.wantAllowed("a", 1)
	r.advanceTo(time.Hour)
	if r.Allow("a") == nil {
		t.Error("a second call was allowed")
	}
	r.advanceTo(24 * time.Hour)
	r.wantMoves("1h0m0s soft rate")
}

func TestOffTracksNothing(t *testing.T) {
	off, negative := enforcing(), enforcing()
	off.Mode, negative.Rate = escalation.ModeOff, -1
	for _, c := range []escalation.Config{off, negative} {
		r := newRig(t, c)
		r.verify("a", 100, invalid)
		r.wantAllowed("a", 1000)
		r.wantTracked(0)
	}
}

func TestMonitorMovesAndNeverRefuses(t *testing.T) {
	r := newRig(t, escalation.DefaultConfig())
	r.wantAllowed("a", 1000)
	r.verify("a", 50, invalid)
	r.wantAllowed("a", 1000)
	r.wantMoves("0s soft rate", "0s blocked invalid_signature_rate")
}
