package service

import (
	"cmp"

	"github.com/statusportal/portal/domain/redact"
	"github.com/statusportal/portal/domain/status"
)

// A Request is a change as someone asked for it, with its text not yet
// redacted. Its fields are those of the JSON API; a nil one was left out.
type Request interface {
	// action names the request in the audit trail.
	action() string
	plan(*reader) plan
}

// A plan is a request that has been read and redacted.
type plan struct {
	change status.Change
	target string
	reason redact.Preview
}

// Pause pauses a scope, or updates its pause.
type Pause struct {
	Scope     string  `json:"scope"`
	Reason    string  `json:"reason"`
	ExpiresAt *string `json:"expiresAt"`
}

func (Pause) action() string { return "pause.activate" }

func (q Pause) plan(read *reader) plan {
	reason := read.reason(q.Reason)
	change := status.PauseScope{Scope: q.Scope, Reason: reason.Text, ExpiresAt: read.time("expiresAt", q.ExpiresAt)}
	return plan{change: change, target: q.Scope, reason: reason}
}

// Resume lifts the pause of a scope.
type Resume struct {
	Scope  string `json:"scope"`
	Reason string `json:"reason"`
}

func (Resume) action() string { return "pause.resume" }

func (q Resume) plan(read *reader) plan {
	note := read.note(q.Reason)
	return plan{change: status.ResumeScope{Scope: q.Scope, Note: note.Text}, target: q.Scope, reason: note}
}

// SetMaintenance starts, announces or edits a window.
type SetMaintenance struct {
	Reason           string   `json:"reason"`
	ID               *string  `json:"id"`
	ScheduledStartAt *string  `json:"scheduledStartAt"`
	EstimatedEndAt   *string  `json:"estimatedEndAt"`
	AffectedScopes   []string `json:"affectedScopes"`
	Blocking         *bool    `json:"blocking"`
	Separate         bool     `json:"separate,omitempty"`
}

func (SetMaintenance) action() string { return "maintenance.set" }

func (q SetMaintenance) plan(read *reader) plan {
	reason := read.reason(q.Reason)
	change := status.SetMaintenance{
		ID:             read.windowID(q.ID),
		Separate:       q.Separate,
		Reason:         reason.Text,
		StartsAt:       read.time("scheduledStartAt", q.ScheduledStartAt),
		EndsAt:         read.time("estimatedEndAt", q.EstimatedEndAt),
		AffectedScopes: q.AffectedScopes,
		Blocking:       q.Blocking,
	}
	return plan{change: change, target: change.ID, reason: reason}
}

// ClearMaintenance ends or cancels a window.
type ClearMaintenance struct {
	Reason string  `json:"reason"`
	ID     *string `json:"id"`
}

func (ClearMaintenance) action() string { return "maintenance.clear" }

func (q ClearMaintenance) plan(read *reader) plan {
	note, id := read.note(q.Reason), read.windowID(q.ID)
	return plan{change: status.ClearMaintenance{ID: id, Note: note.Text}, target: id, reason: note}
}

// Degrade declares a component degraded.
type Degrade struct {
	ComponentID         string  `json:"componentId"`
	Reason              string  `json:"reason"`
	Impact              string  `json:"impact"`
	EstimatedRecoveryAt *string `json:"estimatedRecoveryAt"`
}

func (Degrade) action() string { return "degradation.declare" }

func (q Degrade) plan(read *reader) plan {
	reason := read.reason(q.Reason)
	change := status.DeclareDegradation{
		Component:           q.ComponentID,
		Reason:              reason.Text,
		Impact:              status.Impact(q.Impact),
		EstimatedRecoveryAt: read.time("estimatedRecoveryAt", q.EstimatedRecoveryAt),
	}
	return plan{change: change, target: q.ComponentID, reason: reason}
}

// ClearDegradation takes back what was declared of a component.
type ClearDegradation struct {
	ComponentID string `json:"componentId"`
	Reason      string `json:"reason"`
}

func (ClearDegradation) action() string { return "degradation.clear" }

func (q ClearDegradation) plan(read *reader) plan {
	note := read.note(q.Reason)
	return plan{change: status.ClearDegradation{Component: q.ComponentID, Note: note.Text}, target: q.ComponentID, reason: note}
}

// Extend makes the pause of Scope, or the window with WindowID, last at least until a time.
type Extend struct {
	Scope, WindowID string
	Until           string
}

func (Extend) action() string { return "lock.extend" }

func (q Extend) plan(read *reader) plan {
	change := status.Extend{Scope: q.Scope, WindowID: q.WindowID, Until: read.time("until", &q.Until)}
	return plan{change: change, target: cmp.Or(q.Scope, q.WindowID)}
}
