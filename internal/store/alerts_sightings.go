package store

import (
	"errors"
	"maps"
	"time"

	"gorm.io/gorm"

	"github.com/statusportal/portal/domain/redact"
	"github.com/statusportal/portal/domain/status"
)

// Past these numbers, the oldest sightings are forgotten.
const (
	// MaxUnmatchedAlerts is how many alerts that match nothing are kept.
	MaxUnmatchedAlerts = 200
	maxResolvedAlerts  = 5000
)

type sightingRow struct {
	ID           string `gorm:"primaryKey"`
	Disposition  status.Disposition
	Name, Labels redact.Text
	StartsAt     *time.Time
	SeenAt       time.Time
}

func (sightingRow) TableName() string { return "alert_sightings" }

func (r sightingRow) sighting() status.Sighting {
	return status.Sighting{
		ID: r.ID, Disposition: r.Disposition, Name: r.Name, Labels: r.Labels, StartsAt: fromNullable(r.StartsAt), At: r.SeenAt.UTC(),
	}
}

func sightingRows(sightings map[string]status.Sighting) map[string]sightingRow {
	rows := make(map[string]sightingRow, len(sightings))
	for id, s := range sightings {
		rows[id] = sightingRow{ID: id, Disposition: s.Disposition, Name: s.Name, Labels: s.Labels, StartsAt: nullable(s.StartsAt), SeenAt: s.At}
	}
	return rows
}

// Sightings returns, by id, those of some alerts. It takes a few thousand ids at most.
func (tx *Tx) Sightings(ids []string) (map[string]status.Sighting, error) {
	found, err := find(tx.db.Where("id IN ?", ids), sightingRow.sighting)
	byID := make(map[string]status.Sighting, len(found))
	for _, sighting := range found {
		byID[sighting.ID] = sighting
	}
	return byID, err
}

// FiringSightings returns those of the alerts that have not resolved, newest first.
func (tx *Tx) FiringSightings() ([]status.Sighting, error) {
	return find(tx.db.Where("disposition <> ?", status.Over).Order(newestSightings), sightingRow.sighting)
}

// SaveSightings writes what differs, and keeps the table within its limits.
func (tx *Tx) SaveSightings(before, after map[string]status.Sighting) error {
	if maps.Equal(before, after) {
		return nil
	}
	unmatched := tx.db.Where("disposition NOT IN ?", []status.Disposition{status.Counted, status.Over})
	return errors.Join(
		saveRows(tx, sightingRows(before), sightingRows(after)),
		tx.trimSightings(unmatched, MaxUnmatchedAlerts),
		tx.trimSightings(tx.db.Where("disposition = ?", status.Over), maxResolvedAlerts),
	)
}

// ForgetSighting removes the sighting of an alert, if there is one.
func (tx *Tx) ForgetSighting(id string) error {
	return tx.db.Where("id = ?", id).Delete(&sightingRow{}).Error
}

const newestSightings = "seen_at DESC, id"

func (tx *Tx) trimSightings(kind *gorm.DB, keep int) error {
	newest := tx.db.Model(&sightingRow{}).Select("id").Where(kind).Order(newestSightings).Limit(keep)
	return tx.db.Where(kind).Where("id NOT IN (?)", newest).Delete(&sightingRow{}).Error
}
