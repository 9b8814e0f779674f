package sigstack

import (
	"fmt"
	"unicode/utf8"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/statusportal/portal/domain/sigobserve"
)

// counters are series in the order of their last label's vocabulary.
type counters = []func() prometheus.Counter

// Metrics is a [sigobserve.Observer] that keeps the Prometheus series of one
// source. Once a series exists, an event allocates nothing.
type Metrics struct {
	vocabularies

	operations      [][]counters // by op, role and outcome
	escalations     []counters   // by level and reason
	cacheLookups    counters
	resolutions     counters
	durations       []func() prometheus.Observer
	signerDurations []func() prometheus.Observer
	soft, blocked   prometheus.Gauge
}

// NewMetrics registers the metrics, unless another source already has.
func NewMetrics(registerer prometheus.Registerer, source Source) (*Metrics, error) {
	for _, label := range []string{source.Network, source.Channel, source.Namespace} {
		if !utf8.ValidString(label) {
			return nil, fmt.Errorf("the source's label %q is not valid UTF-8", label)
		}
	}
	f, err := registerFamilies(registerer)
	if err != nil {
		return nil, err
	}

	v := newVocabularies()
	m := &Metrics{
		vocabularies:    v,
		operations:      make([][]counters, len(v.ops)),
		cacheLookups:    lazyEach(f.cacheLookups, source, v.caches),
		resolutions:     lazyEach(f.resolutions, source, v.paths),
		durations:       lazyEach(f.durations, source, v.ops),
		signerDurations: lazyEach(f.signerDurations, source, v.paths),
		soft:            lazy(f.throttled, source, string(sigobserve.LevelSoft))(),
		blocked:         lazy(f.throttled, source, string(sigobserve.LevelBlocked))(),
	}
	for i, op := range v.ops {
		for _, role := range v.roles {
			m.operations[i] = append(m.operations[i], lazyEach(f.operations, source, v.outcomes, string(op), string(role)))
		}
	}
	for _, level := range v.levels {
		m.escalations = append(m.escalations, lazyEach(f.escalations, source, v.reasons, string(level)))
	}
	m.startAlertSeries()
	return m, nil
}

// startAlertSeries exports at zero the counters that the alert rules read.
// Prometheus sees no increase in a series that first appears above zero.
func (m *Metrics) startAlertSeries() {
	for _, role := range m.roles {
		m.operation(sigobserve.OpVerify, role, sigobserve.OutcomeInvalid)
		for _, op := range m.ops {
			if op != sigobserve.OpEscalation {
				m.operation(op, role, sigobserve.OutcomeThrottled)
			}
		}
	}
}

// Observe counts an event.
func (m *Metrics) Observe(e sigobserve.Event) {
	if e.Op == sigobserve.OpEscalation {
		m.escalations[m.levels.index(e.Level)][m.reasons.index(e.Reason)]().Inc()
		m.addPrincipals(e.Previous, -1)
		m.addPrincipals(e.Level, 1)
		return
	}

	m.operation(e.Op, e.Role, e.Outcome).Inc()
	if e.Outcome == sigobserve.OutcomeThrottled {
		return // no work was done, and a flood of refusals would drag the quantiles to zero
	}
	seconds := max(e.Duration, 0).Seconds()
	m.durations[m.ops.index(e.Op)]().Observe(seconds)
	if e.Cache != "" {
		m.cacheLookups[m.caches.index(e.Cache)]().Inc()
	}
	if e.Op == sigobserve.OpGetSigner && e.Path != "" {
		path := m.paths.index(e.Path)
		m.signerDurations[path]().Observe(seconds)
		if e.Outcome == sigobserve.OutcomeOK {
			m.resolutions[path]().Inc()
		}
	}
}

func (m *Metrics) operation(op sigobserve.Op, role sigobserve.Role, outcome sigobserve.Outcome) prometheus.Counter {
	return m.operations[m.ops.index(op)][m.roles.index(role)][m.outcomes.index(outcome)]()
}

func (m *Metrics) addPrincipals(level sigobserve.Level, n float64) {
	switch level {
	case sigobserve.LevelSoft:
		m.soft.Add(n)
	case sigobserve.LevelBlocked:
		m.blocked.Add(n)
	case sigobserve.LevelNormal: // has no gauge
	}
}
