package config

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/statusportal/portal/domain/escalation"
	"github.com/statusportal/portal/domain/status"
)

// The sources that exist whether or not the file names them.
const (
	// DefaultSource takes the events that name no source.
	DefaultSource = "default"
	// PortalSource takes the portal's own signatures and credential checks.
	PortalSource = "portal"
)

// maxSources bounds the engines and the metric series of one portal.
const maxSources = 100

// Escalation holds the policy of each source. The zero value has the two that always exist.
type Escalation struct {
	// Given are the sources that the file names, by name.
	Given map[string]Source
}

// A Source is one origin of signature events.
type Source struct {
	Name string
	// Network, Channel and Namespace label its metrics.
	Network, Channel, Namespace string
	Policy                      escalation.Config
	Degrade                     Degrade
}

// Degrade shows a component as degraded while Blocked or more principals are
// blocked. The zero value never does.
type Degrade struct {
	Component string
	Blocked   int
}

// SourceName returns the name that a caller means, for whom an empty one is [DefaultSource].
func SourceName(given string) string { return cmp.Or(status.NormalizeID(given), DefaultSource) }

// Source looks a source up by its [SourceName].
func (e Escalation) Source(name string) (Source, bool) {
	name = SourceName(name)
	source, given := e.Given[name]
	if !given && (name == DefaultSource || name == PortalSource) {
		return usualSource(name), true
	}
	return source, given
}

// Sources returns every source, in the order of their names.
func (e Escalation) Sources() []Source {
	all := map[string]Source{DefaultSource: usualSource(DefaultSource), PortalSource: usualSource(PortalSource)}
	maps.Copy(all, e.Given)
	return slices.SortedFunc(maps.Values(all), func(a, b Source) int { return cmp.Compare(a.Name, b.Name) })
}

// usualSource returns a source for which the file sets nothing.
func usualSource(name string) Source {
	source := Source{Name: name, Policy: escalation.DefaultConfig()}
	if name == PortalSource {
		// Without a label, its series would add up with those of the default source.
		source.Namespace = PortalSource
	}
	return source
}

func readEscalation(v value, catalog *status.Catalog) Escalation {
	sources := v.mapping()
	if !sources.given() {
		return Escalation{}
	}
	read, names := Escalation{Given: map[string]Source{}}, idSet{}
	for _, entry := range sources.entries {
		key := v.child("the name of a source in "+v.path, entry.key)
		if !key.given() {
			key.report("is empty")
		}
		name, _ := names.define(key)
		read.Given[name] = readSource(usualSource(name), sources.key(entry.key.Value).mapping(), catalog)
	}
	if len(read.Sources()) > maxSources {
		v.report("must have at most %d sources, counting %s and %s", maxSources, DefaultSource, PortalSource)
	}
	return read
}

func readSource(usual Source, fields *mapping, catalog *status.Catalog) Source {
	return Source{
		Name:      usual.Name,
		Network:   fields.key("network").label(usual.Network),
		Channel:   fields.key("channel").label(usual.Channel),
		Namespace: fields.key("namespace").label(usual.Namespace),
		Policy:    readPolicy(usual.Policy, fields),
		Degrade:   readDegrade(fields.key("degrade"), catalog),
	}
}

func readPolicy(usual escalation.Config, fields *mapping) escalation.Config {
	const longest = 366 * 24 * time.Hour
	count := func(key string, fallback int) int { return fields.key(key).integer(fallback, 1, math.MaxInt32) }
	span := func(key string, fallback time.Duration) time.Duration {
		return fields.key(key).duration(fallback, time.Millisecond, longest)
	}
	finite := func(key string, fallback float64, wanted string, isAllowed func(float64) bool) float64 {
		return parsed(fields.key(key), fallback, wanted, func(text string) (float64, bool) {
			number, err := strconv.ParseFloat(text, 64)
			return number, err == nil && math.Abs(number) <= math.MaxFloat64 && isAllowed(number)
		})
	}
	threshold := func(key string, fallback float64) float64 {
		return finite(key, fallback, "a number above zero, or above 1 for off", func(n float64) bool { return n > 0 })
	}

	return escalation.Config{
		Mode: choice(fields.key("mode"), usual.Mode, escalation.ModeOff, escalation.ModeMonitor, escalation.ModeEnforce),
		Rate: finite("rate", usual.Rate,
			"a number above zero, or a negative one for off", func(n float64) bool { return n != 0 }),
		Burst:                         count("burst", usual.Burst),
		Window:                        span("window", usual.Window),
		MinSamples:                    count("minSamples", usual.MinSamples),
		ErrorRateThreshold:            threshold("errorRateThreshold", usual.ErrorRateThreshold),
		InvalidSignatureRateThreshold: threshold("invalidSignatureRateThreshold", usual.InvalidSignatureRateThreshold),
		QuotaReductionFactor: finite("quotaReductionFactor", usual.QuotaReductionFactor,
			"a number above zero and at most 1", func(n float64) bool { return n > 0 && n <= 1 }),
		SoftDuration:    span("softDuration", usual.SoftDuration),
		BlockDuration:   span("blockDuration", usual.BlockDuration),
		DeescalateAfter: span("deescalateAfter", usual.DeescalateAfter),
		IdleTTL:         span("idleTTL", usual.IdleTTL),
		MaxPrincipals:   count("maxPrincipals", usual.MaxPrincipals),
	}
}

func readDegrade(v value, catalog *status.Catalog) Degrade {
	fields := v.mapping()
	return Degrade{
		Component: parsed(fields.required("component"), "", "one of the components", func(text string) (string, bool) {
			id := status.NormalizeID(text)
			_, exists := catalog.Component(id)
			return id, exists
		}),
		Blocked: fields.required("blocked").integer(0, 1, math.MaxInt32),
	}
}
