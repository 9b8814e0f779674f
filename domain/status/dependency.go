package status

import "time"

// A DependencyState is what the last checks of a dependency found.
type DependencyState string

// The states of a dependency.
const (
	Healthy       DependencyState = "healthy"
	Slow          DependencyState = "degraded"
	Unavailable   DependencyState = "unavailable"
	Misconfigured DependencyState = "misconfigured"
	Disabled      DependencyState = "disabled"
)

// A Criticality says whether a component can work without a dependency.
type Criticality string

// The criticalities.
const (
	Critical Criticality = "critical"
	Optional Criticality = "optional"
)

// A Dependency is something that the portal probes.
type Dependency struct {
	ID string
	// Component is the one that it backs; empty for none.
	Component   string
	Criticality Criticality
}

// impact returns what the public is told of a component whose dependency is in this state.
func (c Criticality) impact(state DependencyState) Impact {
	switch {
	case state == Unavailable && c == Critical:
		return MajorOutage
	case state.IsAmiss():
		return DegradedPerformance
	default:
		return NoImpact
	}
}

// IsAmiss reports whether a dependency in this state degrades the system. One
// that has no state yet does not.
func (s DependencyState) IsAmiss() bool { return s == Slow || s == Unavailable || s == Misconfigured }

// A Diagnostic is what operators know of a dependency. It is never public.
type Diagnostic struct {
	ID          string          `json:"id"`
	State       DependencyState `json:"state"`
	Criticality Criticality     `json:"criticality"`
	LatencyMs   float64         `json:"latencyMs"`
	CheckedAt   *time.Time      `json:"checkedAt"`
	// SanitizedTarget has no user info, query or fragment.
	SanitizedTarget string      `json:"sanitizedTarget"`
	ConfigKeys      []ConfigKey `json:"configKeys"`
	// Error has been redacted.
	Error       *string `json:"error"`
	Remediation string  `json:"remediation"`
	// Recent holds the latest probes, oldest first. It is shared: never modify it.
	Recent []Sample `json:"-"`
}

// A Sample is one probe of a dependency, for a chart.
type Sample struct {
	At      time.Time
	Latency time.Duration
	Failed  bool
}

// A ConfigKey says whether a variable is set, and never to what.
type ConfigKey struct {
	Key        string `json:"key"`
	Configured bool   `json:"configured"`
}

// HealthOf sums diagnostics up: [Unavailable] while a critical dependency is
// down, [Slow] while anything else is amiss, else [Healthy].
func HealthOf(diagnostics []Diagnostic) DependencyState {
	worst := NoImpact
	for _, diagnostic := range diagnostics {
		worst = worse(worst, diagnostic.Criticality.impact(diagnostic.State))
	}
	return healthAt(worst)
}

// Health is [HealthOf] for what the facts hold.
func (s *Situation) Health() DependencyState {
	worst := pick(s.Facts.Stale, MajorOutage, NoImpact)
	for _, dependency := range s.Catalog.Dependencies {
		worst = worse(worst, dependency.Criticality.impact(s.Facts.Health[dependency.ID]))
	}
	return healthAt(worst)
}

func healthAt(worst Impact) DependencyState {
	switch worst {
	case NoImpact:
		return Healthy
	case MajorOutage:
		return Unavailable
	default:
		return Slow
	}
}

// ProbedComponents returns the ids of those whose state only a running portal knows.
func (c *Catalog) ProbedComponents() []string {
	var ids []string
	for _, dependency := range c.Dependencies {
		if dependency.Component != "" {
			ids = append(ids, dependency.Component)
		}
	}
	return ids
}
