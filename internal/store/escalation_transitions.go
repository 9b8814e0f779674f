package store

import (
	"time"

	"gorm.io/gorm/clause"

	"github.com/statusportal/portal/domain/escalation"
	"github.com/statusportal/portal/domain/sigobserve"
)

type transitionRow struct {
	Source          string
	At              time.Time
	Principal       string
	Level, Previous sigobserve.Level
	Reason          sigobserve.Reason
}

func (transitionRow) TableName() string { return "escalation_transitions" }

func (r transitionRow) transition() escalation.Transition {
	return escalation.Transition{
		Standing: escalation.Standing{Principal: r.Principal, Level: r.Level, Reason: r.Reason, Since: r.At.UTC()},
		Previous: r.Previous,
	}
}

// AddTransitions records those transitions of a source that are not recorded yet.
func (tx *Tx) AddTransitions(source string, transitions []escalation.Transition) error {
	rows := make([]transitionRow, len(transitions))
	for i, t := range transitions {
		rows[i] = transitionRow{
			Source: source, At: t.Since.UTC(), Principal: t.Principal, Level: t.Level, Previous: t.Previous, Reason: t.Reason,
		}
	}
	return tx.db.Clauses(clause.OnConflict{DoNothing: true}).CreateInBatches(rows, rowsPerInsert).Error
}

// Transitions returns the newest of a source whose principal starts with a
// prefix of hexadecimal digits, newest first and without their Until.
func (tx *Tx) Transitions(source, prefix string, limit int) ([]escalation.Transition, error) {
	// Of two at one instant, the one to blocked is the later.
	query := tx.db.Where("source = ? AND substr(principal, 1, ?) = ?", source, len(prefix), prefix).Order("at DESC, level")
	return find(query.Limit(limit), transitionRow.transition)
}

// PruneTransitions deletes all but the newest keep of a source, and those of any source before a time.
func (tx *Tx) PruneTransitions(source string, keep int, before time.Time) error {
	err := tx.db.Exec(`DELETE FROM escalation_transitions WHERE source = @source AND (at, principal, level) <=
		(SELECT at, principal, level FROM escalation_transitions WHERE source = @source
		ORDER BY at DESC, principal DESC, level DESC LIMIT 1 OFFSET @keep)`, map[string]any{"source": source, "keep": keep}).Error
	if err != nil {
		return err
	}
	return tx.db.Where("at < ?", before.UTC()).Delete(&transitionRow{}).Error
}
