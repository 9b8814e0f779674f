package status

import (
	"cmp"
	"time"

	"github.com/statusportal/portal/domain/redact"
)

// DeclareDegradation marks a component as degraded, or updates that mark.
type DeclareDegradation struct {
	Component string
	Reason    redact.Text
	// Impact keeps its value if empty, and starts as [DegradedPerformance].
	Impact              Impact
	EstimatedRecoveryAt time.Time
}

func (c DeclareDegradation) apply(j *journal) error {
	component, known := j.catalog.Component(NormalizeID(c.Component))
	if !known {
		return j.catalog.unknownComponent("componentId")
	}
	current := lookUp(j.facts.Degradations, func(d Degradation) bool { return d.Component == component.ID })
	next := Degradation{Component: component.ID, Impact: DegradedPerformance, DeclaredBy: j.actor, DeclaredAt: j.now}
	if current != nil {
		next = *current
	}
	next.Reason, next.EstimatedRecoveryAt = c.Reason, c.EstimatedRecoveryAt
	next.Impact = cmp.Or(Impact(NormalizeID(string(c.Impact))), next.Impact)
	if err := next.Impact.checkDeclarable(); err != nil {
		return err
	}

	switch {
	case current == nil:
		j.facts.Degradations = append(j.facts.Degradations, next)
	case current.Reason == next.Reason && current.Impact == next.Impact &&
		current.EstimatedRecoveryAt.Equal(next.EstimatedRecoveryAt):
		return nil
	default:
		*current = next
	}
	headline := component.Label + pick(next.Impact.IsOutage(), " outage declared", " declared degraded")
	j.record(Entry{Trigger: DegradationDeclared, Headline: headline, Reason: c.Reason})
	return nil
}

// ClearDegradation takes back what was declared of a component.
type ClearDegradation struct {
	Component string
	Note      redact.Text
}

func (c ClearDegradation) apply(j *journal) error {
	id := NormalizeID(c.Component)
	component, known := j.catalog.Component(id)
	if _, ok := take(&j.facts.Degradations, func(d Degradation) bool { return d.Component == id }); ok {
		j.record(Entry{Trigger: DegradationCleared, Headline: cmp.Or(component.Label, id) + " recovered", Note: c.Note})
		return nil
	}
	if !known {
		return j.catalog.unknownComponent("componentId")
	}
	return nil
}
