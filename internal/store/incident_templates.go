package store

import (
	"gorm.io/gorm/clause"

	"github.com/statusportal/portal/domain/incident"
	"github.com/statusportal/portal/domain/redact"
)

type incidentTemplateRow struct {
	ID         string `gorm:"primaryKey"`
	Name       redact.Text
	Title      redact.Text
	Message    redact.Markdown
	Status     incident.Status
	Impact     incident.Impact
	Components []string `gorm:"serializer:json"`
}

func (incidentTemplateRow) TableName() string { return "incident_templates" }

// IncidentTemplates returns every template, by name.
func (tx *Tx) IncidentTemplates() ([]incident.Template, error) {
	return find(tx.db.Order("lower(name), id"), func(row incidentTemplateRow) incident.Template { return incident.Template(row) })
}

// SaveIncidentTemplate adds a template, or replaces the one with its id.
func (tx *Tx) SaveIncidentTemplate(template incident.Template) error {
	return tx.db.Clauses(clause.OnConflict{UpdateAll: true}).Create(new(incidentTemplateRow(template))).Error
}

// RemoveIncidentTemplate removes the template with an id, if there is one.
func (tx *Tx) RemoveIncidentTemplate(id string) error {
	return tx.db.Where("id = ?", id).Delete(&incidentTemplateRow{}).Error
}
