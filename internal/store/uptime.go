package store

import (
	"slices"

	"gorm.io/gorm/clause"

	"github.com/statusportal/portal/domain/uptime"
)

// Uptime loads every component's past.
func (tx *Tx) Uptime() (uptime.Ledger, error) {
	var components []uptimeComponentRow
	if err := tx.db.Find(&components).Error; err != nil || len(components) == 0 {
		return uptime.Ledger{}, err
	}
	records := make(map[string]*uptime.Record, len(components))
	for _, row := range components {
		records[row.Component] = row.record()
	}

	var days []uptimeDayRow
	if err := tx.db.Order("component, day").Find(&days).Error; err != nil {
		return uptime.Ledger{}, err
	}
	for _, row := range days {
		if record, ok := records[row.Component]; ok {
			record.Days = append(record.Days, row.day())
		}
	}
	return uptime.Ledger{Records: records}, nil
}

// SaveUptime replaces the ledger that is stored, before, by writing only what
// differs. It does not look into a record that the two ledgers share.
func (tx *Tx) SaveUptime(before, after uptime.Ledger) error {
	var (
		components rowChanges[uptimeComponentRow]
		days       rowChanges[uptimeDayRow]
	)
	for id, old := range before.Records {
		if after.Records[id] == nil {
			components.removed = append(components.removed, newUptimeComponentRow(id, old))
			compareDays(&days, id, old.Days, nil)
		}
	}
	for id, record := range after.Records {
		old := before.Records[id]
		if old == record {
			continue
		}
		if old == nil {
			old = &uptime.Record{}
		}
		if row := newUptimeComponentRow(id, record); row != newUptimeComponentRow(id, old) {
			components.written = append(components.written, row)
		}
		compareDays(&days, id, old.Days, record.Days)
	}
	if err := components.apply(tx); err != nil {
		return err
	}
	return days.apply(tx)
}

// compareDays notes how a component's days differ. Both lists are in order of date.
func compareDays(changes *rowChanges[uptimeDayRow], component string, before, after []uptime.Day) {
	for len(before) > 0 || len(after) > 0 {
		switch {
		case len(after) == 0 || len(before) > 0 && before[0].Date < after[0].Date:
			changes.removed = append(changes.removed, newUptimeDayRow(component, before[0]))
			before = before[1:]
		case len(before) == 0 || after[0].Date < before[0].Date:
			changes.written = append(changes.written, newUptimeDayRow(component, after[0]))
			after = after[1:]
		default:
			if !after[0].Equal(before[0]) {
				changes.written = append(changes.written, newUptimeDayRow(component, after[0]))
			}
			before, after = before[1:], after[1:]
		}
	}
}

// rowChanges is what is to happen to one table.
type rowChanges[Row any] struct {
	removed, written []Row
}

func (c rowChanges[Row]) apply(tx *Tx) error {
	for batch := range slices.Chunk(c.removed, upsertBatch) {
		if err := tx.db.Delete(&batch).Error; err != nil {
			return err
		}
	}
	for batch := range slices.Chunk(c.written, upsertBatch) {
		if err := tx.db.Clauses(clause.OnConflict{UpdateAll: true}).Create(&batch).Error; err != nil {
			return err
		}
	}
	return nil
}
