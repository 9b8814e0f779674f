package retention

import (
	"cmp"
	"context"

	"github.com/statusportal/portal/internal/config"
	"github.com/statusportal/portal/internal/store"
)

const (
	// defaultDays leaves a yearly review a month to look at the whole year.
	defaultDays    = 400
	defaultEntries = 10_000
)

// settleLimits stores the limits that are stated, and fills in the others. One that is left out stays as
// high as it was last stated, so that a start without portal.yaml deletes nothing that was meant to be kept.
func settleLimits(ctx context.Context, db *store.Store, stated config.Retention) (config.Retention, error) {
	var last store.RetentionLimits
	err := db.View(ctx, func(tx *store.Tx) (err error) {
		last, err = tx.RetentionLimits()
		return err
	})
	if err != nil {
		return config.Retention{}, err
	}

	next := store.RetentionLimits(fillIn(stated, config.Retention(last)))
	if next != last {
		err = db.Update(ctx, func(tx *store.Tx) error { return tx.SetRetentionLimits(next) })
	}
	return fillIn(stated, config.Retention{
		HistoryDays:      max(last.HistoryDays, defaultDays),
		AuditDays:        max(last.AuditDays, defaultDays),
		AutomaticEntries: max(last.AutomaticEntries, defaultEntries),
		FailedSignIns:    max(last.FailedSignIns, defaultEntries),
	}), err
}

func fillIn(stated, others config.Retention) config.Retention {
	return config.Retention{
		HistoryDays:      cmp.Or(stated.HistoryDays, others.HistoryDays),
		AuditDays:        cmp.Or(stated.AuditDays, others.AuditDays),
		AutomaticEntries: cmp.Or(stated.AutomaticEntries, others.AutomaticEntries),
		FailedSignIns:    cmp.Or(stated.FailedSignIns, others.FailedSignIns),
	}
}
