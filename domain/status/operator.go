package status

import (
	"time"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/incident"
)

// An OperatorView is the public view, and why it is so.
type OperatorView struct {
	*PublicView

	RawStateSources       StateSources   `json:"rawStateSources"`
	ActivePauses          []ActivePause  `json:"activePauses"`
	DependencyDiagnostics []Diagnostic   `json:"dependencyDiagnostics"`
	BackgroundPath        BackgroundPath `json:"backgroundPath"`
	// StateHistory has the newest [HistoryLength] entries, newest first.
	StateHistory []EntryView `json:"stateHistory"`
	Runbook      Runbook     `json:"runbook"`

	// WindowID is set only in the answer to [SetMaintenance], and names the window that it made or edited.
	WindowID string `json:"windowId,omitempty"`
	// SeriesID is the same for [SetSeries].
	SeriesID string `json:"seriesId,omitempty"`
}

// StateSources lists every cause, also those that a higher one hides.
type StateSources struct {
	MaintenanceOverrideActive bool     `json:"maintenanceOverrideActive"`
	ActivePauseScopes         []string `json:"activePauseScopes"`
	ManualDegradedComponents  []string `json:"manualDegradedComponents"`
	// ReadinessStatus is "ready", or "stale" while the database is away.
	ReadinessStatus      string          `json:"readinessStatus"`
	DependencyStatus     DependencyState `json:"dependencyStatus"`
	BackgroundWorkerMode WorkerMode      `json:"backgroundWorkerMode"`
}

// An ActivePause is a pause with who set it.
type ActivePause struct {
	Scope           string      `json:"scope"`
	Reason          string      `json:"reason"`
	ActivatedBy     string      `json:"activatedBy"`
	ActivatedByRole access.Role `json:"activatedByRole"`
	ActivatedAt     time.Time   `json:"activatedAt"`
	ExpiresAt       *time.Time  `json:"expiresAt"`
	Environment     string      `json:"environment"`
}

// An EntryView is an [Entry] as the API shows it.
type EntryView struct {
	FromState     State     `json:"fromState"`
	ToState       State     `json:"toState"`
	Trigger       Trigger   `json:"trigger"`
	ChangedAt     time.Time `json:"changedAt"`
	ActorID       string    `json:"actorId"`
	ActorName     string    `json:"actorName"`
	PublicSummary string    `json:"publicSummary"`
	OperatorNote  string    `json:"operatorNote"`
}

// A Situation is everything that the portal knows at one time. It is never modified.
type Situation struct {
	Catalog *Catalog
	Facts   Facts
	// Public is what [Resolve] makes of the catalog and the facts.
	Public *PublicView
	// History has the newest [HistoryLength] entries, newest first.
	History     []Entry
	Diagnostics []Diagnostic
	// Recent has every open incident and window, and the newest [incident.RecentLength] of each kind, newest first.
	Recent []*incident.Incident
}

// Operator returns the operator view, with runbook commands for the portal at baseURL.
func (s *Situation) Operator(baseURL string) *OperatorView {
	background := s.Public.backgroundPath()
	view := &OperatorView{
		PublicView: s.Public,
		RawStateSources: StateSources{
			MaintenanceOverrideActive: s.Public.State == Maintenance,
			ActivePauseScopes:         []string{},
			ManualDegradedComponents:  []string{},
			ReadinessStatus:           pick(s.Facts.Stale, "stale", "ready"),
			DependencyStatus:          s.Health(),
			BackgroundWorkerMode:      background.Mode,
		},
		ActivePauses:          []ActivePause{},
		DependencyDiagnostics: pick(s.Diagnostics == nil, []Diagnostic{}, s.Diagnostics),
		BackgroundPath:        background,
		StateHistory:          make([]EntryView, len(s.History)),
		Runbook:               s.Runbook(baseURL),
	}
	sources := &view.RawStateSources
	for _, shown := range s.Public.PausedScopes {
		pause := s.PauseBehind(shown)
		sources.ActivePauseScopes = append(sources.ActivePauseScopes, shown.Scope)
		view.ActivePauses = append(view.ActivePauses, ActivePause{
			Scope: shown.Scope, Reason: pause.Reason.String(),
			ActivatedBy: pause.ActivatedBy.Name, ActivatedByRole: pause.ActivatedBy.Role, ActivatedAt: pause.ActivatedAt.UTC(),
			ExpiresAt: shown.ExpiresAt, Environment: s.Catalog.Environment,
		})
	}
	for _, degradation := range s.Degradations() {
		sources.ManualDegradedComponents = append(sources.ManualDegradedComponents, degradation.Component)
	}
	for i, entry := range s.History {
		view.StateHistory[i] = EntryView{
			FromState: entry.From, ToState: entry.To, Trigger: entry.Trigger, ChangedAt: entry.At.UTC(),
			ActorID: entry.Actor.ID, ActorName: entry.Actor.Name,
			PublicSummary: entry.Summary(), OperatorNote: entry.Note.String(),
		}
	}
	return view
}

// PauseBehind returns the fact behind one of the public view's pauses.
func (s *Situation) PauseBehind(shown PauseView) Pause {
	return *lookUp(s.Facts.Pauses, func(p Pause) bool { return p.Scope == shown.Scope })
}

// WindowBehind returns the fact behind one of the public view's windows.
func (s *Situation) WindowBehind(shown WindowView) Window {
	return *lookUp(s.Facts.Windows, func(w Window) bool { return w.ID == shown.ID })
}

// Degradations returns those that count, which are those of components in the catalog.
func (s *Situation) Degradations() []Degradation {
	var counted []Degradation
	for _, degradation := range s.Facts.Degradations {
		if _, shown := s.Public.Components[degradation.Component]; shown {
			counted = append(counted, degradation)
		}
	}
	return counted
}
