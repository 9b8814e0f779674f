package config

import (
	"strings"
	"time"
)

func (v value) duration(fallback, least, most time.Duration) time.Duration {
	wanted := "a duration with a unit, such as 30s, from " + shortDuration(least) + " to " + shortDuration(most)
	return parsed(v, fallback, wanted, func(text string) (time.Duration, bool) {
		duration, err := time.ParseDuration(text)
		return duration, err == nil && least <= duration && duration <= most
	})
}

var zeroUnits = strings.NewReplacer("h0m0s", "h", "m0s", "m")

// shortDuration writes "5m" for "5m0s".
func shortDuration(duration time.Duration) string { return zeroUnits.Replace(duration.String()) }
