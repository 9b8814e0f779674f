package status

import "github.com/statusportal/portal/domain/redact"

// ObserveHealth takes in the verdicts of probes.
type ObserveHealth struct {
	// States are by dependency id. Those that the catalog lacks are ignored.
	States map[string]DependencyState
	// Note tells operators which dependencies changed, and why.
	Note redact.Text
}

func (c ObserveHealth) apply(j *journal) error {
	before := j.facts.Health
	j.facts = j.facts.WithHealth(c.States)

	var worsened, recovered labelSet
	for _, dependency := range j.catalog.Dependencies {
		if state := j.facts.Health[dependency.ID]; state != before[dependency.ID] {
			label := "the system"
			if component, ok := j.catalog.Component(dependency.Component); ok {
				label = component.Label
			}
			pick(state.IsAmiss(), &worsened, &recovered).add(label)
		}
	}
	// The headline is fit for the public, so it names no dependency.
	switch {
	case len(worsened) > 0:
		j.record(Entry{Trigger: DependencyHealthChange, Headline: "Checks found a problem with " + listLabels(worsened), Note: c.Note})
	case len(recovered) > 0:
		j.record(Entry{Trigger: DependencyHealthChange, Headline: "Checks pass again for " + listLabels(recovered), Note: c.Note})
	default:
		j.facts.Health = before
	}
	return nil
}

// WithHealth returns the facts with these verdicts in place of earlier ones.
func (f Facts) WithHealth(states map[string]DependencyState) Facts {
	if len(states) == 0 {
		return f
	}
	f.Health = writableCopy(f.Health)
	for id, state := range states {
		if state.IsAmiss() {
			f.Health[id] = state
		} else {
			delete(f.Health, id)
		}
	}
	return f
}
