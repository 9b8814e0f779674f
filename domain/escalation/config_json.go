package escalation

import (
	"encoding/json"
	"time"
)

// configJSON points into a [Config], under the keys of portal.yaml.
type configJSON struct {
	Mode                          *Mode     `json:"mode"`
	Rate                          *float64  `json:"rate"`
	Burst                         *int      `json:"burst"`
	Window                        *duration `json:"window"`
	MinSamples                    *int      `json:"minSamples"`
	ErrorRateThreshold            *float64  `json:"errorRateThreshold"`
	InvalidSignatureRateThreshold *float64  `json:"invalidSignatureRateThreshold"`
	QuotaReductionFactor          *float64  `json:"quotaReductionFactor"`
	SoftDuration                  *duration `json:"softDuration"`
	BlockDuration                 *duration `json:"blockDuration"`
	DeescalateAfter               *duration `json:"deescalateAfter"`
	IdleTTL                       *duration `json:"idleTTL"`
	MaxPrincipals                 *int      `json:"maxPrincipals"`
}

func jsonOf(c *Config) *configJSON {
	return &configJSON{
		&c.Mode, &c.Rate, &c.Burst, (*duration)(&c.Window), &c.MinSamples,
		&c.ErrorRateThreshold, &c.InvalidSignatureRateThreshold, &c.QuotaReductionFactor,
		(*duration)(&c.SoftDuration), (*duration)(&c.BlockDuration), (*duration)(&c.DeescalateAfter),
		(*duration)(&c.IdleTTL), &c.MaxPrincipals,
	}
}

// MarshalJSON writes the keys of portal.yaml, with durations such as "1m0s".
func (c Config) MarshalJSON() ([]byte, error) { return json.Marshal(jsonOf(&c)) }

// UnmarshalJSON reads what [Config.MarshalJSON] writes. It skips unknown keys, which
// a newer portal may send, leaves missing ones as they are, and does not validate.
func (c *Config) UnmarshalJSON(data []byte) error { return json.Unmarshal(data, jsonOf(c)) }

type duration time.Duration

func (d *duration) MarshalText() ([]byte, error) { return []byte(time.Duration(*d).String()), nil }

func (d *duration) UnmarshalText(text []byte) error {
	parsed, err := time.ParseDuration(string(text))
	*d = duration(parsed)
	return err
}
