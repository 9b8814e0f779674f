package store

import (
	"time"

	"github.com/statusportal/portal/domain/redact"
	"github.com/statusportal/portal/domain/status"
)

type alertRow struct {
	ID        string `gorm:"primaryKey"`
	Component string
	Impact    status.Impact
	Name      redact.Text
	Summary   redact.Text
	Since     time.Time
}

func (alertRow) TableName() string { return "alerts" }

func (r alertRow) alert() status.Alert {
	r.Since = r.Since.UTC()
	return status.Alert(r)
}

func alertRows(facts status.Facts) map[string]alertRow {
	rows := make(map[string]alertRow, len(facts.Alerts))
	for _, alert := range facts.Alerts {
		rows[alert.ID] = alertRow(alert)
	}
	return rows
}

func (tx *Tx) alerts() ([]status.Alert, error) { return find(tx.db.Order("since, id"), alertRow.alert) }

func (tx *Tx) saveAlerts(before, after status.Facts) error {
	return saveRows(tx, alertRows(before), alertRows(after))
}
