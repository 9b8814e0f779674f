// Package incident holds what the portal has told the public over time:
// incidents and maintenance, each with its timeline of updates.
package incident

import (
	"time"

	"github.com/statusportal/portal/domain/redact"
)

// A Kind tells an incident from planned maintenance.
type Kind string

// The kinds.
const (
	Unplanned   Kind = "incident"
	Maintenance Kind = "maintenance"
)

// An Incident is a timeline with a permanent page. It is never modified once
// shared, so two that are the same pointer say the same.
type Incident struct {
	// ID is, for maintenance, that of its window.
	ID     string      `json:"id"`
	Kind   Kind        `json:"kind"`
	Title  redact.Text `json:"title"`
	Status Status      `json:"status"`
	Impact Impact      `json:"impact"`
	// Components are ids, which the catalog may no longer have.
	Components []string `json:"components"`

	// StartedAt may be back-dated, and ResolvedAt is zero until it is closed.
	StartedAt  time.Time `json:"startedAt"`
	ResolvedAt time.Time `json:"resolvedAt,omitzero"`
	CreatedAt  time.Time `json:"createdAt"`
	UpdatedAt  time.Time `json:"updatedAt"`
	// ScheduledFor and ScheduledUntil are the plan of maintenance. The end is zero if none was given.
	ScheduledFor   time.Time `json:"scheduledFor,omitzero"`
	ScheduledUntil time.Time `json:"scheduledUntil,omitzero"`

	// Updates run newest first. A postmortem is one of them.
	Updates []Update `json:"updates"`
}

// An Update is one entry of a timeline.
type Update struct {
	// ID never changes, also when the update is corrected.
	ID      string          `json:"id"`
	Status  Status          `json:"status"`
	Message redact.Markdown `json:"message"`
	// At is the time to show, which may be back-dated.
	At        time.Time `json:"at"`
	CreatedAt time.Time `json:"createdAt"`
	// UpdatedAt is later than CreatedAt once the update has been corrected.
	UpdatedAt time.Time `json:"updatedAt"`
	// Shifts are the changes to components that came with the update.
	Shifts []Shift `json:"shifts,omitempty"`
}

// A Shift is a component's change of status, in Statuspage's words, such as "partial_outage".
type Shift struct {
	Component string `json:"component"`
	From      string `json:"from"`
	To        string `json:"to"`
}

// A Post is an update that has just been published, with its incident as that leaves it.
type Post struct {
	Incident *Incident
	Update   Update
}

// RecentLength is how many of each kind stay in memory, beside all that are open.
const RecentLength = 50
