package store

import (
	"slices"

	"gorm.io/gorm/clause"

	"github.com/statusportal/portal/domain/uptime"
)

// Uptime loads every component's record.
func (tx *Tx) Uptime() (uptime.Ledger, error) { return tx.UptimeSince(uptime.Ledger{}, -1) }

// UptimeSince brings the records of a ledger that was current at a revision up
// to date, by reading only the rows written since. It may keep days that have
// left the window, which the next observation drops.
func (tx *Tx) UptimeSince(known uptime.Ledger, revision int64) (uptime.Ledger, error) {
	var ids []string
	if err := tx.db.Model(&uptimeComponentRow{}).Pluck("component", &ids).Error; err != nil || len(ids) == 0 {
		return uptime.Ledger{Stretches: known.Stretches}, err
	}
	records := make(map[string]*uptime.Record, len(ids))
	for _, id := range ids {
		records[id] = known.Records[id]
	}

	var components []uptimeComponentRow
	if err := tx.db.Where("revision > ?", revision).Find(&components).Error; err != nil {
		return uptime.Ledger{}, err
	}
	changed := make(map[string]*uptime.Record, len(components))
	for _, row := range components {
		record := row.record()
		// Another first sight means that the component was forgotten meanwhile.
		if old := records[row.Component]; old != nil && old.FirstSeen.Equal(record.FirstSeen) {
			record.Days = slices.Clone(old.Days)
		}
		records[row.Component], changed[row.Component] = record, record
	}

	// An order would have SQLite pass over the index on the revision.
	var days []uptimeDayRow
	if err := tx.db.Where("revision > ?", revision).Find(&days).Error; err != nil {
		return uptime.Ledger{}, err
	}
	for _, row := range days {
		if record, ok := changed[row.Component]; ok {
			record.Days = uptime.PutDay(record.Days, row.day())
		}
	}
	return uptime.Ledger{Records: records, Stretches: known.Stretches}, nil
}

// SaveUptime replaces the records that are stored, before, by writing only what
// differs, stamped with a revision. It does not look into a record that the two ledgers share.
func (tx *Tx) SaveUptime(before, after uptime.Ledger, revision int64) error {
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
		earlier := len(days.written)
		compareDays(&days, id, old.Days, record.Days)
		if row := newUptimeComponentRow(id, record); row != newUptimeComponentRow(id, old) || len(days.written) > earlier {
			row.Revision = revision
			components.written = append(components.written, row)
		}
	}
	for i := range days.written {
		days.written[i].Revision = revision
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
