package escalation

import (
	"errors"
	"fmt"
	"math"
	"time"
)

// A Mode is how far an engine acts on its policy.
type Mode string

// The modes.
const (
	// ModeOff tracks nothing.
	ModeOff Mode = "off"
	// ModeMonitor makes the same transitions as [ModeEnforce] and refuses nothing.
	ModeMonitor Mode = "monitor"
	// ModeEnforce refuses calls.
	ModeEnforce Mode = "enforce"
)

// A Config is a policy. Zero never stands for a default: start from [DefaultConfig].
type Config struct {
	Mode Mode
	// Rate is the metered operations allowed a second. A negative one means [ModeOff].
	Rate float64
	// Burst is the size of the bucket. It is raised to Rate if it is lower.
	Burst int
	// Window is the time that the ratios cover. It slides in six steps.
	Window time.Duration
	// MinSamples is the operations that the window must hold before a ratio counts.
	MinSamples int
	// ErrorRateThreshold limits errors over all operations. Above 1 turns it off.
	ErrorRateThreshold float64
	// InvalidSignatureRateThreshold limits rejected signatures over verifications.
	// Above 1 turns it off.
	InvalidSignatureRateThreshold float64
	// QuotaReductionFactor scales Rate and Burst at soft. It is in (0, 1].
	QuotaReductionFactor float64
	// SoftDuration is the least time at soft before normal.
	SoftDuration time.Duration
	// BlockDuration is the time at blocked.
	BlockDuration time.Duration
	// DeescalateAfter is the time without a violation that ends soft.
	DeescalateAfter time.Duration
	// IdleTTL is how long an idle normal principal is remembered.
	IdleTTL time.Duration
	// MaxPrincipals bounds memory. At the cap a newcomer displaces an idle normal
	// principal, and goes untracked if all are above normal.
	MaxPrincipals int
}

// DefaultConfig returns a policy that watches and refuses nothing.
func DefaultConfig() Config {
	return Config{
		Mode:                          ModeMonitor,
		Rate:                          200,
		Burst:                         400,
		Window:                        time.Minute,
		MinSamples:                    50,
		ErrorRateThreshold:            0.5,
		InvalidSignatureRateThreshold: 0.2,
		QuotaReductionFactor:          0.25,
		SoftDuration:                  5 * time.Minute,
		BlockDuration:                 time.Minute,
		DeescalateAfter:               5 * time.Minute,
		IdleTTL:                       10 * time.Minute,
		MaxPrincipals:                 1_000_000,
	}
}

// Validate reports every value that is out of range, by its key in portal.yaml.
func (c Config) Validate() error {
	var errs []error
	check := func(ok bool, key, want string, got any) {
		if !ok {
			errs = append(errs, fmt.Errorf("%s must be %s, not %v", key, want, got))
		}
	}
	const positive = "above zero"

	check(c.Mode == ModeOff || c.Mode == ModeMonitor || c.Mode == ModeEnforce,
		"mode", "off, monitor or enforce", fmt.Sprintf("%q", c.Mode))
	check(isPositive(math.Abs(c.Rate)),
		"rate", "finite and above zero, or negative for off", c.Rate)
	check(c.Burst > 0, "burst", positive, c.Burst)
	check(c.Window > 0, "window", positive, c.Window)
	check(c.MinSamples > 0, "minSamples", positive, c.MinSamples)
	check(isPositive(c.ErrorRateThreshold), "errorRateThreshold", "finite and "+positive, c.ErrorRateThreshold)
	check(isPositive(c.InvalidSignatureRateThreshold),
		"invalidSignatureRateThreshold", "finite and "+positive, c.InvalidSignatureRateThreshold)
	check(c.QuotaReductionFactor > 0 && c.QuotaReductionFactor <= 1,
		"quotaReductionFactor", "above zero and at most 1", c.QuotaReductionFactor)
	check(c.SoftDuration > 0, "softDuration", positive, c.SoftDuration)
	check(c.BlockDuration > 0, "blockDuration", positive, c.BlockDuration)
	check(c.DeescalateAfter > 0, "deescalateAfter", positive, c.DeescalateAfter)
	check(c.IdleTTL > 0, "idleTTL", positive, c.IdleTTL)
	check(c.MaxPrincipals > 0, "maxPrincipals", positive, c.MaxPrincipals)
	return errors.Join(errs...)
}

// isPositive rules out what JSON cannot carry to a client, too.
func isPositive(n float64) bool { return n > 0 && !math.IsInf(n, 1) }

// effective returns a valid c as the engine applies it.
func (c Config) effective() Config {
	if c.Rate < 0 {
		c.Mode = ModeOff
	}
	c.MaxPrincipals = min(c.MaxPrincipals, maxRecords)
	if c.Mode == ModeOff {
		c.MaxPrincipals = 0
	}
	for _, d := range []*time.Duration{&c.SoftDuration, &c.BlockDuration, &c.DeescalateAfter, &c.IdleTTL} {
		*d = min(*d, forever)
	}
	return c
}
