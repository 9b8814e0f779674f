package sigstack

import (
	"errors"
	"fmt"

	"github.com/prometheus/client_golang/prometheus"
)

// families are the seven metrics, which all sources on a registry share.
type families struct {
	operations, cacheLookups, resolutions, escalations *prometheus.CounterVec
	durations, signerDurations                         *prometheus.HistogramVec
	throttled                                          *prometheus.GaugeVec
}

func registerFamilies(registerer prometheus.Registerer) (families, error) {
	counter := func(name, help string, further ...string) *prometheus.CounterVec {
		return prometheus.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, labels(further...))
	}
	histogram := func(name, help string, further ...string) *prometheus.HistogramVec {
		// From a cache hit, in microseconds, to a remote key store, in seconds.
		buckets := []float64{1e-6, 5e-6, 25e-6, 1e-4, 25e-5, 1e-3, 5e-3, 0.025, 0.1, 0.5, 2.5}
		return prometheus.NewHistogramVec(prometheus.HistogramOpts{Name: name, Help: help, Buckets: buckets}, labels(further...))
	}

	f := families{
		operations: counter("identity_signature_operations_total",
			"Signature operations, by how they ended.", "op", "role", "outcome"),
		durations: histogram("identity_signature_operation_duration_seconds",
			"Time taken by signature operations that were not refused.", "op"),
		cacheLookups: counter("identity_signer_cache_lookups_total",
			"Look-ups in the signer cache.", "result"),
		resolutions: counter("identity_signer_resolutions_total",
			"Signers found, by the path that found them.", "outcome"),
		signerDurations: histogram("identity_get_signer_duration_seconds",
			"Time taken to look for a signer, by the last path tried.", "path"),
		escalations: counter("identity_throttle_escalations_total",
			"Changes of a principal's level, up or down, by the level entered.", "level", "reason"),
		throttled: prometheus.NewGaugeVec(prometheus.GaugeOpts{
			Name: "identity_throttled_principals",
			Help: "Principals now above the normal level.",
		}, labels("level")),
	}
	err := errors.Join(
		share(registerer, &f.operations),
		share(registerer, &f.durations),
		share(registerer, &f.cacheLookups),
		share(registerer, &f.resolutions),
		share(registerer, &f.signerDurations),
		share(registerer, &f.escalations),
		share(registerer, &f.throttled),
	)
	if err != nil {
		return families{}, fmt.Errorf("register the signature metrics: %w", err)
	}
	return f, nil
}

// NewCounter returns a source's series of a further counter. Like the seven metrics,
// it has the source's labels, and all sources on a registry share it.
func NewCounter(registerer prometheus.Registerer, source Source, options prometheus.CounterOpts) (prometheus.Counter, error) {
	family := prometheus.NewCounterVec(options, labels())
	if err := share(registerer, &family); err != nil {
		return nil, fmt.Errorf("register %s: %w", options.Name, err)
	}
	return family.GetMetricWithLabelValues(source.Network, source.Channel, source.Namespace)
}

func labels(further ...string) []string {
	return append([]string{"network", "channel", "namespace"}, further...)
}

// share registers *family, or replaces it with the one that an earlier source registered.
func share[C prometheus.Collector](registerer prometheus.Registerer, family *C) error {
	err := registerer.Register(*family)
	if taken, ok := errors.AsType[prometheus.AlreadyRegisteredError](err); ok {
		if existing, ok := taken.ExistingCollector.(C); ok {
			*family = existing
			return nil
		}
	}
	return err
}
