package store

import (
	"time"

	"github.com/statusportal/portal/domain/incident"
	"github.com/statusportal/portal/domain/redact"
	"github.com/statusportal/portal/domain/uptime"
)

type incidentRow struct {
	ID             string `gorm:"primaryKey"`
	Kind           incident.Kind
	Title          redact.Text
	Status         incident.Status
	Impact         incident.Impact
	Components     []string `gorm:"serializer:json"`
	StartedAt      time.Time
	ResolvedAt     *time.Time
	CreatedAt      time.Time `gorm:"autoCreateTime:false"`
	UpdatedAt      time.Time `gorm:"autoUpdateTime:false"`
	ScheduledFor   *time.Time
	ScheduledUntil *time.Time
	Authored       bool
	// Phases and HarmEndsMs follow from the updates, and spare the uptime reading those.
	Phases     []incident.Phase `gorm:"serializer:json"`
	HarmEndsMs int64
	Revision   int64
}

func (incidentRow) TableName() string { return "incidents" }

func newIncidentRow(i *incident.Incident) incidentRow {
	row := incidentRow{
		ID: i.ID, Kind: i.Kind, Title: i.Title, Status: i.Status, Impact: i.Impact, Components: i.Components,
		StartedAt: i.StartedAt.UTC(), ResolvedAt: nullable(i.ResolvedAt), CreatedAt: i.CreatedAt.UTC(), UpdatedAt: i.UpdatedAt.UTC(),
		ScheduledFor: nullable(i.ScheduledFor), ScheduledUntil: nullable(i.ScheduledUntil),
		Authored: i.Authored, Phases: i.Phases(), Revision: i.Revision,
	}
	for _, stretch := range uptime.StretchesOf(i.ID, "", row.Phases) {
		row.HarmEndsMs = stretch.Until
	}
	return row
}

// incident returns it without its updates.
func (r incidentRow) incident() *incident.Incident {
	return &incident.Incident{
		ID: r.ID, Kind: r.Kind, Title: r.Title, Status: r.Status, Impact: r.Impact, Components: append([]string{}, r.Components...),
		StartedAt: r.StartedAt.UTC(), ResolvedAt: fromNullable(r.ResolvedAt), CreatedAt: r.CreatedAt.UTC(), UpdatedAt: r.UpdatedAt.UTC(),
		ScheduledFor: fromNullable(r.ScheduledFor), ScheduledUntil: fromNullable(r.ScheduledUntil),
		Updates: []incident.Update{}, Authored: r.Authored, Revision: r.Revision,
	}
}

type incidentUpdateRow struct {
	IncidentID string `gorm:"primaryKey"`
	ID         string `gorm:"primaryKey"`
	Ordinal    int
	Status     incident.Status
	Message    redact.Markdown
	At         time.Time
	CreatedAt  time.Time        `gorm:"autoCreateTime:false"`
	UpdatedAt  time.Time        `gorm:"autoUpdateTime:false"`
	Shifts     []incident.Shift `gorm:"serializer:json"`
	Impact     incident.Impact
	Components []string `gorm:"serializer:json"`
}

func (incidentUpdateRow) TableName() string { return "incident_updates" }

func newIncidentUpdateRow(incidentID string, ordinal int, u incident.Update) incidentUpdateRow {
	return incidentUpdateRow{
		IncidentID: incidentID, ID: u.ID, Ordinal: ordinal, Status: u.Status, Message: u.Message,
		At: u.At.UTC(), CreatedAt: u.CreatedAt.UTC(), UpdatedAt: u.UpdatedAt.UTC(),
		Shifts: u.Shifts, Impact: u.Impact, Components: u.Components,
	}
}

func (r incidentUpdateRow) update() incident.Update {
	return incident.Update{
		ID: r.ID, Status: r.Status, Message: r.Message,
		At: r.At.UTC(), CreatedAt: r.CreatedAt.UTC(), UpdatedAt: r.UpdatedAt.UTC(),
		Shifts: r.Shifts, Impact: r.Impact, Components: r.Components,
	}
}
