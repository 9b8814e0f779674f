package status

import "slices"

const setUpHeadline = "Status portal set up"

// Advance changes nothing but what [Apply] finds due.
type Advance struct{}

func (Advance) apply(*journal) error { return nil }

// Reconcile brings the facts in line with the catalog, at a start or a reload.
// It opens the history of an empty database.
type Reconcile struct{}

func (Reconcile) apply(j *journal) error {
	if j.facts.Revision == 0 {
		j.record(Entry{Trigger: SystemInit, Headline: setUpHeadline})
		return nil
	}
	changed := Resolve(j.catalog, j.facts, j.now).State != j.facts.Recorded
	for i, pause := range j.facts.Pauses {
		if impact := j.catalog.scopeOf(pause).Impact; impact != pause.Impact {
			j.facts.Pauses[i].Impact, changed = impact, true
		}
	}
	for id := range j.facts.Health {
		if !slices.ContainsFunc(j.catalog.Dependencies, func(d Dependency) bool { return d.ID == id }) {
			delete(j.facts.Health, id)
			changed = true
		}
	}
	for _, component := range j.catalog.Components {
		if _, known := j.facts.ComponentChanges[component.ID]; !known {
			changed = true
		}
	}
	if changed {
		j.record(Entry{Trigger: ConfigurationChanged, Headline: "Configuration changed"})
	}
	return nil
}
