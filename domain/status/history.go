package status

import (
	"time"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/redact"
)

// A Trigger is what caused an entry in the history.
type Trigger string

// The triggers.
const (
	SystemInit             Trigger = "system_init"
	ConfigurationChanged   Trigger = "configuration_changed"
	PauseActivated         Trigger = "pause_activated"
	PauseResumed           Trigger = "pause_resumed"
	PauseExpired           Trigger = "pause_expired"
	MaintenanceScheduled   Trigger = "maintenance_scheduled"
	MaintenanceEnabled     Trigger = "maintenance_enabled"
	MaintenanceCleared     Trigger = "maintenance_cleared"
	MaintenanceExpired     Trigger = "maintenance_expired"
	DegradationDeclared    Trigger = "degradation_declared"
	DegradationCleared     Trigger = "degradation_cleared"
	DependencyHealthChange Trigger = "dependency_health_change"
	IncidentOpened         Trigger = "incident_opened"
	IncidentUpdated        Trigger = "incident_updated"
	IncidentResolved       Trigger = "incident_resolved"
	IncidentCorrected      Trigger = "incident_corrected"
	IncidentsImported      Trigger = "incidents_imported"
)

// HistoryLength is how many entries the operator view shows.
const HistoryLength = 100

// summaryReasonLength keeps a hundred entries small, however long their reasons.
const summaryReasonLength = 280

// An Entry is one step of the history. Each starts in the state where the one
// before it ended, and many end in the state they started in.
type Entry struct {
	// ID rises with each entry. The store assigns it.
	ID       int64
	At       time.Time
	From, To State
	Trigger  Trigger
	Actor    access.Actor
	// Headline is the portal's own wording, such as "Trading paused".
	Headline string
	// Reason is the public reason for setting, and Note an operator's for lifting.
	Reason, Note redact.Text
}

// Summary returns what the public was told.
func (e Entry) Summary() string {
	if reason := e.Reason.Shorten(summaryReasonLength).Or(""); reason != "" {
		return e.Headline + ": " + reason
	}
	return e.Headline + "."
}
