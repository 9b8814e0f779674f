package store

import (
	"errors"
	"reflect"
	"time"

	"gorm.io/gorm/clause"

	"github.com/statusportal/portal/domain/status"
)

// upsertBatch keeps a statement below both databases' limits on parameters.
const upsertBatch = 500

// Revision returns the revision of the facts, which is cheaper than loading them.
func (tx *Tx) Revision() (int64, error) {
	var head headRow
	err := tx.db.Take(&head).Error
	return head.Revision, err
}

// Facts loads what is happening.
func (tx *Tx) Facts() (status.Facts, error) {
	var head headRow
	if err := tx.db.Take(&head).Error; err != nil {
		return status.Facts{}, err
	}
	facts := status.Facts{
		Revision: head.Revision, IncidentRevision: head.IncidentRevision,
		Recorded: head.RecordedState, ChangedAt: fromNullable(head.ChangedAt),
	}

	var err error
	if facts.Pauses, err = find(tx.db.Order("activated_at, scope"), pauseRow.pause); err != nil {
		return status.Facts{}, err
	}
	if facts.Windows, err = find(tx.db.Order("starts_at, id"), windowRow.window); err != nil {
		return status.Facts{}, err
	}
	if facts.Degradations, err = find(tx.db.Order("declared_at, component"), degradationRow.degradation); err != nil {
		return status.Facts{}, err
	}
	if facts.Incidents, err = find(tx.db.Order("started_at, id"), openIncidentRow.open); err != nil {
		return status.Facts{}, err
	}
	if facts.Series, err = tx.series(); err != nil {
		return status.Facts{}, err
	}
	if facts.Alerts, err = tx.alerts(); err != nil {
		return status.Facts{}, err
	}
	var amiss []healthRow
	if err := tx.db.Find(&amiss).Error; err != nil {
		return status.Facts{}, err
	}
	facts.Health = make(map[string]status.DependencyState, len(amiss))
	for _, dependency := range amiss {
		facts.Health[dependency.Dependency] = dependency.State
	}
	var changes []componentChangeRow
	if err := tx.db.Find(&changes).Error; err != nil {
		return status.Facts{}, err
	}
	facts.ComponentChanges = make(map[string]time.Time, len(changes))
	for _, change := range changes {
		facts.ComponentChanges[change.Component] = change.ChangedAt.UTC()
	}
	return facts, nil
}

// SaveFacts replaces the facts that are stored, before, by writing only what differs.
func (tx *Tx) SaveFacts(before, after status.Facts) error {
	head := headRow{
		ID: 1, Revision: after.Revision, IncidentRevision: after.IncidentRevision,
		RecordedState: after.Recorded, ChangedAt: nullable(after.ChangedAt),
	}
	return errors.Join(
		tx.db.Select("*").Updates(&head).Error,
		saveRows(tx, pauseRows(before), pauseRows(after)),
		saveRows(tx, windowRows(before), windowRows(after)),
		saveRows(tx, degradationRows(before), degradationRows(after)),
		saveRows(tx, openIncidentRows(before), openIncidentRows(after)),
		tx.saveSeries(before, after),
		tx.saveAlerts(before, after),
		saveRows(tx, healthRows(before), healthRows(after)),
		saveRows(tx, componentChangeRows(before, after), componentChangeRows(after, before)),
	)
}

// saveRows makes a table that holds before hold after. Both are by primary key.
func saveRows[Row any](tx *Tx, before, after map[string]Row) error {
	var removed, written []Row
	for key, row := range before {
		if _, kept := after[key]; !kept {
			removed = append(removed, row)
		}
	}
	for key, row := range after {
		if !reflect.DeepEqual(row, before[key]) {
			written = append(written, row)
		}
	}
	if len(removed) > 0 {
		if err := tx.db.Delete(&removed).Error; err != nil {
			return err
		}
	}
	if len(written) == 0 {
		return nil
	}
	return tx.db.Clauses(clause.OnConflict{UpdateAll: true}).CreateInBatches(written, upsertBatch).Error
}
