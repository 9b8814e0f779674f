package status

import (
	"cmp"
	"slices"
	"time"
)

// The capabilities that every catalog has, beside one [CapabilityName] a scope.
const (
	ReadOnlyCapability = "readOnly"
	JobsCapability     = "backgroundJobsProcessing"
)

// A PublicView is all that anyone may know. It never holds an operator's name,
// address or id, a variable's name, or a probe's target or error. Its times
// are in UTC and its lists are never nil.
type PublicView struct {
	State          State     `json:"state"`
	HTTPStatusCode int       `json:"httpStatusCode"`
	Summary        string    `json:"summary"`
	GeneratedAt    time.Time `json:"generatedAt"`
	// UpdatedAt is when the last change was stored.
	UpdatedAt time.Time `json:"updatedAt"`
	// Revision rises with each stored change, so that a lagging replica can be ignored.
	Revision int64 `json:"revision"`
	// Stale reports that the portal cannot reach its database.
	Stale bool `json:"stale"`
	// RetryAfterSeconds is for whatever blocks longest; nil when nothing is blocked.
	RetryAfterSeconds *int `json:"retryAfterSeconds"`
	// MaintenanceWindow is the active blocking window, else the next one.
	MaintenanceWindow  *WindowView  `json:"maintenanceWindow"`
	MaintenanceWindows []WindowView `json:"maintenanceWindows"`
	// Scopes are the ids that can be paused, beside [AllScope].
	Scopes       []string                 `json:"scopes"`
	PausedScopes []PauseView              `json:"pausedScopes"`
	Components   map[string]ComponentView `json:"components"`
	Capabilities map[string]bool          `json:"capabilities"`
	// Incidents are the open ones: the worst first, and then the newest.
	Incidents []IncidentView `json:"incidents"`
}

// A WindowView is a window that is running or announced.
type WindowView struct {
	ID               string     `json:"id"`
	Active           bool       `json:"active"`
	Blocking         bool       `json:"blocking"`
	PublicMessage    string     `json:"publicMessage"`
	ScheduledStartAt time.Time  `json:"scheduledStartAt"`
	EstimatedEndAt   *time.Time `json:"estimatedEndAt"`
	AffectedScopes   []string   `json:"affectedScopes"`
}

// A PauseView is a pause that is in force.
type PauseView struct {
	Scope string `json:"scope"`
	Label string `json:"label"`
	// State is what this pause causes.
	State        State      `json:"state"`
	PublicReason string     `json:"publicReason"`
	ExpiresAt    *time.Time `json:"expiresAt"`
}

// A ComponentView is how one component is doing.
type ComponentView struct {
	ID    string `json:"id"`
	Label string `json:"label"`
	// State is the highest of the component's own causes, and Message goes with it.
	State   State  `json:"state"`
	Impact  Impact `json:"impact"`
	Message string `json:"message"`
	// Problem says what is behind Impact, also while a lock decides State.
	Problem             string    `json:"problem,omitempty"`
	EstimatedRecoveryAt time.Time `json:"estimatedRecoveryAt,omitzero"`
	UpdatedAt           time.Time `json:"updatedAt"`

	// Beneath is zero unless an incident decides Impact and Problem.
	Beneath Trouble `json:"-"`
}

// A Trouble is what is wrong with a component, incidents aside.
type Trouble struct {
	Impact  Impact
	Problem string
}

// Trouble returns the impact and the problem that the component would show with no incident open.
func (c ComponentView) Trouble() Trouble {
	return cmp.Or(c.Beneath, Trouble{c.Impact, c.Problem})
}

// ReadOnly reports whether every write is refused: in maintenance, or with [AllScope] paused.
func (v *PublicView) ReadOnly() bool {
	_, all := v.Pause(AllScope)
	return all || v.State == Maintenance
}

// Pause returns the pause of exactly this scope.
func (v *PublicView) Pause(scope string) (PauseView, bool) {
	if pause := lookUp(v.PausedScopes, func(p PauseView) bool { return p.Scope == scope }); pause != nil {
		return *pause, true
	}
	return PauseView{}, false
}

// WorstImpact returns the highest impact of any component or incident.
func (v *PublicView) WorstImpact() Impact {
	worst := NoImpact
	for _, open := range v.Incidents {
		worst = worse(worst, ImpactOf(open.Impact))
	}
	for _, component := range v.Components {
		worst = worse(worst, component.Impact)
	}
	return worst
}

// Locks reports whether the window is refusing writes.
func (w WindowView) Locks() bool { return w.Active && w.Blocking }

// AffectsAll reports whether the window shows every component as under maintenance.
func (w WindowView) AffectsAll() bool {
	return len(w.AffectedScopes) == 0 || slices.Contains(w.AffectedScopes, AllScope)
}

// Affects reports whether the window shows a component as under maintenance.
func (w WindowView) Affects(component Component) bool {
	return w.AffectsAll() || slices.Contains(w.AffectedScopes, component.Scope)
}

func (c ComponentView) looksLike(other ComponentView) bool {
	return c.State == other.State && c.Impact == other.Impact && c.Message == other.Message &&
		c.Problem == other.Problem && c.EstimatedRecoveryAt.Equal(other.EstimatedRecoveryAt)
}
