// Package incident holds what the portal has told the public over time:
// incidents and maintenance, each with its timeline of updates.
package incident

import (
	"cmp"
	"crypto/rand"
	"slices"
	"strings"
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

	// Impact and Components are the latest while it is open, and then the worst and all that it had.
	Impact Impact `json:"impact"`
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

	// Revision is that of the change that stored it last.
	Revision int64 `json:"-"`
	// Authored reports that it was written or edited here, so that an import may only add to it.
	Authored bool `json:"-"`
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
	// Impact and Components hold from this update on. They are empty and nil if it left them alone.
	Impact     Impact   `json:"impact,omitempty"`
	Components []string `json:"components,omitzero"`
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

// The limits on what operators write. Lengths are in characters.
const (
	MaxTitleLength   = 200
	MaxMessageLength = 100_000
	// MaxUpdates never stands in the way of resolving an incident, or of its postmortem.
	MaxUpdates = 200
	MaxOpen    = 100
)

const idLength = 12

// NewID returns a random id of lower-case letters and digits.
func NewID() string { return strings.ToLower(rand.Text()[:idLength]) }

// NewestFirst orders incidents by their start.
func NewestFirst(a, b *Incident) int {
	return cmp.Or(b.StartedAt.Compare(a.StartedAt), strings.Compare(b.ID, a.ID))
}

// Postmortem returns the update that is the incident's postmortem.
func (i *Incident) Postmortem() (Update, bool) {
	if at := slices.IndexFunc(i.Updates, isPostmortem); at >= 0 {
		return i.Updates[at], true
	}
	return Update{}, false
}

func isPostmortem(u Update) bool { return u.Status == Postmortem }

// edited returns a copy that may be modified. Its lists of components and shifts are still shared.
func (i *Incident) edited(now time.Time) *Incident {
	next := *i
	next.Updates, next.UpdatedAt, next.Authored = slices.Clone(i.Updates), now, true
	return &next
}

// sortUpdates keeps the order of those that have the same time.
func (i *Incident) sortUpdates() {
	slices.SortStableFunc(i.Updates, func(a, b Update) int { return b.At.Compare(a.At) })
}

func (i *Incident) indexOf(updateID string) int {
	return slices.IndexFunc(i.Updates, func(u Update) bool { return strings.EqualFold(u.ID, updateID) })
}
