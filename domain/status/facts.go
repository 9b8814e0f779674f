package status

import (
	"maps"
	"slices"
	"time"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/redact"
)

// Facts are what is happening. Each cause is kept apart, so that removing one
// steps the state down to the next. Facts are never modified once shared.
type Facts struct {
	// Revision rises with each stored change.
	Revision int64 `json:"revision"`
	// Recorded is the state in which the history ends, and ChangedAt is when it does.
	Recorded  State     `json:"recorded"`
	ChangedAt time.Time `json:"changedAt"`

	Pauses       []Pause       `json:"pauses"`
	Windows      []Window      `json:"windows"`
	Degradations []Degradation `json:"degradations"`
	Series       []Series      `json:"series"`
	Alerts       []Alert       `json:"alerts"`
	// Incidents are the open ones.
	Incidents []OpenIncident `json:"incidents"`
	// IncidentRevision rises when an incident or the timeline of a window changes, and only then.
	IncidentRevision int64 `json:"incidentRevision"`
	// Health holds the state of each dependency that is amiss, by id.
	Health map[string]DependencyState `json:"health"`
	// ComponentChanges holds when each component last changed how it shows.
	ComponentChanges map[string]time.Time `json:"componentChanges"`

	// ConfirmedAt is when the database last vouched for these facts. A lock
	// that ends later is held, as nobody could have extended it. With the zero
	// time, every lock ends when it is due.
	ConfirmedAt time.Time `json:"confirmedAt"`
	// Stale reports that the database is unreachable.
	Stale bool `json:"stale"`
}

// A Pause refuses the writes of one scope.
type Pause struct {
	Scope string `json:"scope"`
	// Impact is what the scope had, and applies once the catalog no longer has it.
	Impact      ScopeImpact  `json:"impact"`
	Reason      redact.Text  `json:"reason"`
	ActivatedBy access.Actor `json:"activatedBy"`
	ActivatedAt time.Time    `json:"activatedAt"`
	Term        Term         `json:"term"`
}

// A Window is maintenance that is running or announced.
type Window struct {
	ID     string      `json:"id"`
	Reason redact.Text `json:"reason"`
	// Blocking windows refuse every write. The others only announce work.
	Blocking bool `json:"blocking"`
	// AffectedScopes picks the components shown as under maintenance; none means all.
	AffectedScopes []string     `json:"affectedScopes"`
	CreatedBy      access.Actor `json:"createdBy"`
	StartsAt       time.Time    `json:"startsAt"`
	// StartRecorded reports that the history has the window's start.
	StartRecorded bool `json:"startRecorded"`
	Term          Term `json:"term"`
}

// A Degradation is an operator's word that a component is not working well.
type Degradation struct {
	Component  string       `json:"component"`
	Impact     Impact       `json:"impact"`
	Reason     redact.Text  `json:"reason"`
	DeclaredBy access.Actor `json:"declaredBy"`
	DeclaredAt time.Time    `json:"declaredAt"`
	// EstimatedRecoveryAt only informs: passing it clears nothing.
	EstimatedRecoveryAt time.Time `json:"estimatedRecoveryAt,omitzero"`
}

// NextDue returns the first start or end that the history does not have yet,
// or the zero time if nothing is scheduled.
func (f Facts) NextDue() time.Time {
	var next time.Time
	consider := func(at time.Time) {
		if !at.IsZero() && (next.IsZero() || at.Before(next)) {
			next = at
		}
	}
	for _, pause := range f.Pauses {
		consider(pause.Term.End())
	}
	for _, window := range f.Windows {
		consider(window.Term.End())
		if !window.StartRecorded {
			consider(window.StartsAt)
		}
	}
	return next
}

// IsDue reports whether a start or an end has come that the history lacks.
func (f Facts) IsDue(now time.Time) bool { return reached(f.NextDue(), now) }

// lifted reports whether a lock with this term is over.
func (f Facts) lifted(term Term, now time.Time) bool {
	if !f.ConfirmedAt.IsZero() && f.ConfirmedAt.Before(now) {
		now = f.ConfirmedAt
	}
	return reached(term.End(), now)
}

func (f Facts) finished(window Window, now time.Time) bool {
	if window.Blocking {
		return f.lifted(window.Term, now)
	}
	return reached(window.Term.End(), now)
}

// started trusts a recorded start, which a replica with a faster clock may have made.
func (w Window) started(now time.Time) bool { return w.StartRecorded || reached(w.StartsAt, now) }

// clone is shallow in that terms and scope lists are replaced, never modified.
func (f Facts) clone() Facts {
	f.Pauses = slices.Clone(f.Pauses)
	f.Windows = slices.Clone(f.Windows)
	f.Degradations = slices.Clone(f.Degradations)
	f.Series = slices.Clone(f.Series)
	f.Alerts = slices.Clone(f.Alerts)
	f.Incidents = slices.Clone(f.Incidents)
	f.Health = writableCopy(f.Health)
	f.ComponentChanges = writableCopy(f.ComponentChanges)
	return f
}

// writableCopy is [maps.Clone], but never nil.
func writableCopy[V any](original map[string]V) map[string]V {
	copied := make(map[string]V, len(original))
	maps.Copy(copied, original)
	return copied
}

// reached reports whether at has come. The zero time never does.
func reached(at, now time.Time) bool { return !at.IsZero() && !now.Before(at) }
