package metrics

import (
	"math"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/statusportal/portal/domain/status"
)

// A statusCollector gives each state a series that is 1 or 0, so that a change is no gap.
type statusCollector struct {
	situation func() *status.Situation

	state, revision, stale, lockEnd    *prometheus.Desc
	componentState, componentImpact    *prometheus.Desc
	dependencyState, dependencyLatency *prometheus.Desc
}

func newStatusCollector(situation func() *status.Situation) *statusCollector {
	describe := func(name, help string, labels ...string) *prometheus.Desc {
		return prometheus.NewDesc("portal_"+name, help, labels, nil)
	}
	return &statusCollector{
		situation: situation,
		state:     describe("state", "1 for the state that the system is in.", "state"),
		revision:  describe("revision", "The revision of the status that this portal serves."),
		stale:     describe("stale", "1 while the portal cannot reach its database."),
		lockEnd: describe("lock_end_timestamp_seconds",
			"When a pause or an active blocking window ends; +Inf if it lasts until lifted.", "kind", "id"),
		componentState:    describe("component_state", "1 for the state that a component is in.", "component", "state"),
		componentImpact:   describe("component_impact", "0 for none, 1 degraded performance, 2 partial outage, 3 major outage.", "component"),
		dependencyState:   describe("dependency_state", "1 for the state that a dependency is in.", "dependency", "criticality", "state"),
		dependencyLatency: describe("dependency_latency_seconds", "How long a dependency's last probe took.", "dependency"),
	}
}

// Describe implements [prometheus.Collector].
func (c *statusCollector) Describe(out chan<- *prometheus.Desc) {
	for _, desc := range []*prometheus.Desc{
		c.state, c.revision, c.stale, c.lockEnd, c.componentState, c.componentImpact, c.dependencyState, c.dependencyLatency,
	} {
		out <- desc
	}
}

// Collect implements [prometheus.Collector].
func (c *statusCollector) Collect(out chan<- prometheus.Metric) {
	gauge := func(desc *prometheus.Desc, value float64, labels ...string) {
		out <- prometheus.MustNewConstMetric(desc, prometheus.GaugeValue, value, labels...)
	}
	situation := c.situation()
	gauge(c.stale, oneIf(situation == nil || situation.Public.Stale))
	if situation == nil {
		return
	}
	view := situation.Public
	gauge(c.revision, float64(view.Revision))

	for _, state := range []status.State{status.Operational, status.Degraded, status.Paused, status.Maintenance} {
		gauge(c.state, oneIf(view.State == state), string(state))
		for id, component := range view.Components {
			gauge(c.componentState, oneIf(component.State == state), id, string(state))
		}
	}
	for id, component := range view.Components {
		gauge(c.componentImpact, float64(component.Impact.Severity()), id)
	}

	for _, pause := range view.PausedScopes {
		gauge(c.lockEnd, unixOrNever(pause.ExpiresAt), "pause", pause.Scope)
	}
	for _, window := range view.MaintenanceWindows {
		if window.Locks() {
			gauge(c.lockEnd, unixOrNever(window.EstimatedEndAt), "maintenance", window.ID)
		}
	}

	states := []status.DependencyState{status.Healthy, status.Slow, status.Unavailable, status.Misconfigured, status.Disabled}
	for _, dependency := range situation.Diagnostics {
		for _, state := range states {
			gauge(c.dependencyState, oneIf(dependency.State == state), dependency.ID, string(dependency.Criticality), string(state))
		}
		if dependency.CheckedAt != nil {
			gauge(c.dependencyLatency, dependency.LatencyMs/1000, dependency.ID)
		}
	}
}

func unixOrNever(end *time.Time) float64 {
	if end == nil {
		return math.Inf(1)
	}
	return float64(end.Unix())
}
