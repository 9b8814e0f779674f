package store

import (
	"errors"

	"gorm.io/gorm"

	"github.com/statusportal/portal/domain/incident"
)

// IncidentPeriod reads one page of a period and none of the updates, however many incidents it has.
func (tx *Tx) IncidentPeriod(query incident.PeriodQuery) (incident.Period, error) {
	from, to := query.From.UTC(), query.To.UTC()
	within := func() *gorm.DB {
		return tx.db.Model(&incidentRow{}).Where("started_at >= ? AND started_at < ?", from, to)
	}
	var (
		total          int64
		earlier, later incidentRow
	)
	page, err := find(within().Omit("phases").Order(newestStartFirst).Offset(query.Offset).Limit(query.Limit), incidentRow.incident)
	err = errors.Join(err,
		within().Count(&total).Error,
		tx.db.Select("started_at").Where("started_at < ?", from).Order("started_at DESC").Limit(1).Find(&earlier).Error,
		tx.db.Select("started_at").Where("started_at >= ?", to).Order("started_at").Limit(1).Find(&later).Error)
	return incident.Period{Incidents: page, Total: int(total), Earlier: earlier.StartedAt, Later: later.StartedAt}, err
}
