package store

import (
	"time"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/recurrence"
	"github.com/statusportal/portal/domain/redact"
	"github.com/statusportal/portal/domain/status"
)

type seriesRow struct {
	ID             string `gorm:"primaryKey"`
	Reason         redact.Text
	Blocking       bool
	AffectedScopes []string               `gorm:"serializer:json;not null"`
	Recurrence     recurrence.Rule        `gorm:"serializer:json"`
	Marks          map[string]status.Mark `gorm:"serializer:json;not null"`
	Horizon        time.Time
	ChangedAt      time.Time
	Actor          actorColumns `gorm:"embedded;embeddedPrefix:actor_"`
}

func (seriesRow) TableName() string { return "maintenance_series" }

func (r seriesRow) series() status.Series {
	return status.Series{
		ID: r.ID, Reason: r.Reason, Blocking: r.Blocking, AffectedScopes: r.AffectedScopes, Rule: r.Recurrence,
		Marks: r.Marks, Horizon: r.Horizon.UTC(), ChangedAt: r.ChangedAt.UTC(), CreatedBy: access.Actor(r.Actor),
	}
}

func seriesRows(facts status.Facts) map[string]seriesRow {
	rows := make(map[string]seriesRow, len(facts.Series))
	for _, s := range facts.Series {
		rows[s.ID] = seriesRow{
			ID: s.ID, Reason: s.Reason, Blocking: s.Blocking, AffectedScopes: s.AffectedScopes, Recurrence: s.Rule,
			Marks: s.Marks, Horizon: s.Horizon, ChangedAt: s.ChangedAt, Actor: actorColumns(s.CreatedBy),
		}
	}
	return rows
}

// series returns them oldest first, as an id ends in a revision.
func (tx *Tx) series() ([]status.Series, error) {
	return find(tx.db.Order("length(id), id"), seriesRow.series)
}

func (tx *Tx) saveSeries(before, after status.Facts) error {
	return saveRows(tx, seriesRows(before), seriesRows(after))
}
