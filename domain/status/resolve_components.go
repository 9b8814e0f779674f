package status

import (
	"cmp"
	"time"
)

// A problem is a cause of [Degraded] that locks nothing.
type problem struct {
	// component is empty when the problem shows on none.
	component  string
	impact     Impact
	message    string
	recoveryAt time.Time
}

// findProblems lists operators' words first, as they say more than the portal's.
func findProblems(catalog *Catalog, facts Facts, now time.Time) []problem {
	var problems []problem
	for _, declared := range facts.Degradations {
		if _, known := catalog.Component(declared.Component); !known {
			continue
		}
		found := problem{component: declared.Component, impact: declared.Impact}
		found.message = declared.Reason.Or(neutralProblem(declared.Impact))
		if declared.EstimatedRecoveryAt.After(now) {
			found.recoveryAt = declared.EstimatedRecoveryAt.UTC()
		}
		problems = append(problems, found)
	}
	problems = append(problems, alertProblems(catalog, facts)...)
	found := func(component string, impact Impact) {
		problems = append(problems, problem{component: component, impact: impact, message: neutralProblem(impact)})
	}
	if facts.Stale {
		found(catalog.StoreComponent, MajorOutage)
	}
	// Outages come first, so that a component's message is that of its worst dependency.
	for _, wanted := range []Impact{MajorOutage, DegradedPerformance} {
		for _, dependency := range catalog.Dependencies {
			if dependency.Criticality.impact(facts.Health[dependency.ID]) == wanted {
				found(dependency.Component, wanted)
			}
		}
	}
	return problems
}

func resolveComponents(catalog *Catalog, facts Facts, view *PublicView, problems []problem) map[string]ComponentView {
	worst := make(map[string]problem, len(problems))
	for _, found := range problems {
		if first, ok := worst[found.component]; ok {
			first.impact = worse(first.impact, found.impact)
			found = first
		}
		worst[found.component] = found
	}

	incidents := view.incidentByComponent()

	components := make(map[string]ComponentView, len(catalog.Components))
	for _, component := range catalog.Components {
		shown := ComponentView{
			ID: component.ID, Label: component.Label, State: Operational, Impact: NoImpact, Message: neutralOperational,
			UpdatedAt: cmp.Or(facts.ComponentChanges[component.ID], facts.ChangedAt).UTC(),
		}
		if found, ok := worst[component.ID]; ok {
			shown.State, shown.Message = Degraded, found.message
			shown.Impact, shown.Problem, shown.EstimatedRecoveryAt = found.impact, found.message, found.recoveryAt
		}
		if open, ok := incidents[component.ID]; ok {
			shown = shown.under(open)
		}
		if state, message := view.lockOn(component); state != Operational {
			shown.State, shown.Message = state, message
		}
		components[component.ID] = shown
	}
	return components
}

// lockOn returns the highest lock that a component shows, with its message.
// A lock that shows on many gets a short one, or each would repeat its reason.
func (v *PublicView) lockOn(component Component) (State, string) {
	for _, window := range v.MaintenanceWindows {
		if window.Locks() && (window.Affects(component) || component.ID == WorkersComponent) {
			return Maintenance, excerpt(window.PublicMessage)
		}
	}
	for _, scope := range []string{component.Scope, AllScope} {
		if pause, ok := v.Pause(scope); ok {
			return Paused, excerpt(pause.PublicReason)
		}
	}
	return Operational, ""
}
