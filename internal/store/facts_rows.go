package store

import (
	"time"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/incident"
	"github.com/statusportal/portal/domain/redact"
	"github.com/statusportal/portal/domain/status"
)

// headRow is the one row that every change rewrites.
type headRow struct {
	ID               int
	Revision         int64
	IncidentRevision int64
	RecordedState    status.State
	ChangedAt        *time.Time
}

func (headRow) TableName() string { return "status_head" }

type pauseRow struct {
	Scope       string `gorm:"primaryKey"`
	Impact      status.ScopeImpact
	Reason      redact.Text
	Actor       actorColumns `gorm:"embedded;embeddedPrefix:actor_"`
	ActivatedAt time.Time
	Term        status.Term `gorm:"serializer:json"`
}

func (pauseRow) TableName() string { return "pauses" }

func (r pauseRow) pause() status.Pause {
	return status.Pause{
		Scope: r.Scope, Impact: r.Impact, Reason: r.Reason,
		ActivatedBy: access.Actor(r.Actor), ActivatedAt: r.ActivatedAt.UTC(), Term: r.Term,
	}
}

func pauseRows(facts status.Facts) map[string]pauseRow {
	rows := make(map[string]pauseRow, len(facts.Pauses))
	for _, p := range facts.Pauses {
		rows[p.Scope] = pauseRow{
			Scope: p.Scope, Impact: p.Impact, Reason: p.Reason,
			Actor: actorColumns(p.ActivatedBy), ActivatedAt: p.ActivatedAt, Term: p.Term,
		}
	}
	return rows
}

type windowRow struct {
	ID             string `gorm:"primaryKey"`
	Reason         redact.Text
	Blocking       bool
	AffectedScopes []string `gorm:"serializer:json;not null"`
	StartsAt       time.Time
	Term           status.Term `gorm:"serializer:json"`
	StartRecorded  bool
	Actor          actorColumns `gorm:"embedded;embeddedPrefix:actor_"`
}

func (windowRow) TableName() string { return "maintenance_windows" }

func (r windowRow) window() status.Window {
	return status.Window{
		ID: r.ID, Reason: r.Reason, Blocking: r.Blocking, AffectedScopes: r.AffectedScopes,
		CreatedBy: access.Actor(r.Actor), StartsAt: r.StartsAt.UTC(), StartRecorded: r.StartRecorded, Term: r.Term,
	}
}

func windowRows(facts status.Facts) map[string]windowRow {
	rows := make(map[string]windowRow, len(facts.Windows))
	for _, w := range facts.Windows {
		rows[w.ID] = windowRow{
			ID: w.ID, Reason: w.Reason, Blocking: w.Blocking, AffectedScopes: w.AffectedScopes,
			Actor: actorColumns(w.CreatedBy), StartsAt: w.StartsAt, StartRecorded: w.StartRecorded, Term: w.Term,
		}
	}
	return rows
}

type degradationRow struct {
	Component           string `gorm:"primaryKey"`
	Impact              status.Impact
	Reason              redact.Text
	Actor               actorColumns `gorm:"embedded;embeddedPrefix:actor_"`
	DeclaredAt          time.Time
	EstimatedRecoveryAt *time.Time
}

func (degradationRow) TableName() string { return "degradations" }

func (r degradationRow) degradation() status.Degradation {
	return status.Degradation{
		Component: r.Component, Impact: r.Impact, Reason: r.Reason, DeclaredBy: access.Actor(r.Actor),
		DeclaredAt: r.DeclaredAt.UTC(), EstimatedRecoveryAt: fromNullable(r.EstimatedRecoveryAt),
	}
}

func degradationRows(facts status.Facts) map[string]degradationRow {
	rows := make(map[string]degradationRow, len(facts.Degradations))
	for _, d := range facts.Degradations {
		rows[d.Component] = degradationRow{
			Component: d.Component, Impact: d.Impact, Reason: d.Reason, Actor: actorColumns(d.DeclaredBy),
			DeclaredAt: d.DeclaredAt, EstimatedRecoveryAt: nullable(d.EstimatedRecoveryAt),
		}
	}
	return rows
}

type openIncidentRow struct {
	ID         string `gorm:"primaryKey"`
	Title      redact.Text
	Status     incident.Status
	Impact     incident.Impact
	Components []string `gorm:"serializer:json"`
	StartedAt  time.Time
	UpdatedAt  time.Time `gorm:"autoUpdateTime:false"`
	Excerpt    redact.Text
}

func (openIncidentRow) TableName() string { return "open_incidents" }

func (r openIncidentRow) open() status.OpenIncident {
	r.StartedAt, r.UpdatedAt = r.StartedAt.UTC(), r.UpdatedAt.UTC()
	return status.OpenIncident(r)
}

func openIncidentRows(facts status.Facts) map[string]openIncidentRow {
	rows := make(map[string]openIncidentRow, len(facts.Incidents))
	for _, open := range facts.Incidents {
		rows[open.ID] = openIncidentRow(open)
	}
	return rows
}

type healthRow struct {
	Dependency string `gorm:"primaryKey"`
	State      status.DependencyState
}

func (healthRow) TableName() string { return "dependency_health" }

func healthRows(facts status.Facts) map[string]healthRow {
	rows := make(map[string]healthRow, len(facts.Health))
	for dependency, state := range facts.Health {
		rows[dependency] = healthRow{Dependency: dependency, State: state}
	}
	return rows
}

type componentChangeRow struct {
	Component string `gorm:"primaryKey"`
	ChangedAt time.Time
}

func (componentChangeRow) TableName() string { return "component_changes" }

// componentChangeRows leaves out those that other has too, as there are many and few change.
func componentChangeRows(facts, other status.Facts) map[string]componentChangeRow {
	rows := make(map[string]componentChangeRow)
	for component, at := range facts.ComponentChanges {
		if otherAt, ok := other.ComponentChanges[component]; !ok || !otherAt.Equal(at) {
			rows[component] = componentChangeRow{Component: component, ChangedAt: at}
		}
	}
	return rows
}
