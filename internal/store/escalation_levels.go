package store

import (
	"time"

	"gorm.io/gorm/clause"

	"github.com/statusportal/portal/domain/escalation"
	"github.com/statusportal/portal/domain/sigobserve"
)

// rowsPerInsert keeps a statement well under either database's limit on parameters.
const rowsPerInsert = 100

type levelRow struct {
	Source           string `gorm:"primaryKey"`
	Principal        string `gorm:"primaryKey"`
	Level            sigobserve.Level
	Reason           sigobserve.Reason
	StartsAt, EndsAt time.Time
	Revision         int64
}

func (levelRow) TableName() string { return "escalation_levels" }

func (r levelRow) standing() escalation.Standing {
	return escalation.Standing{Principal: r.Principal, Level: r.Level, Reason: r.Reason, Since: r.StartsAt.UTC(), Until: r.EndsAt.UTC()}
}

// SourceRevisions returns, by source, a number that each write of its levels or releases raises.
func (tx *Tx) SourceRevisions() (map[string]int64, error) {
	var rows []struct {
		Source   string
		Revision int64
	}
	err := tx.db.Raw(`SELECT source, revision FROM escalation_revisions`).Scan(&rows).Error
	revisions := make(map[string]int64, len(rows))
	for _, row := range rows {
		revisions[row.Source] = row.Revision
	}
	return revisions, err
}

func (tx *Tx) setSourceRevision(source string, revision int64) error {
	return tx.db.Exec(`INSERT INTO escalation_revisions (source, revision) VALUES (?, ?)
		ON CONFLICT (source) DO UPDATE SET revision = excluded.revision`, source, revision).Error
}

// LevelsAfter returns the levels of a source that were written after a revision.
func (tx *Tx) LevelsAfter(source string, revision int64) ([]escalation.Standing, error) {
	return find(tx.db.Where("source = ? AND revision > ?", source, revision), levelRow.standing)
}

// SaveLevels replaces the levels of some principals of a source, each given once, as its new revision.
func (tx *Tx) SaveLevels(source string, standings []escalation.Standing, revision int64) error {
	rows := make([]levelRow, len(standings))
	for i, s := range standings {
		rows[i] = levelRow{
			Source: source, Principal: s.Principal, Level: s.Level, Reason: s.Reason,
			StartsAt: s.Since.UTC(), EndsAt: s.Until.UTC(), Revision: revision,
		}
	}
	if err := tx.db.Clauses(clause.OnConflict{UpdateAll: true}).CreateInBatches(rows, rowsPerInsert).Error; err != nil {
		return err
	}
	return tx.setSourceRevision(source, revision)
}

// ClearLevels deletes the levels of a source.
func (tx *Tx) ClearLevels(source string) error {
	return tx.db.Where("source = ?", source).Delete(&levelRow{}).Error
}

// PruneLevels deletes at most limit levels, of any source, that had ended by a time.
func (tx *Tx) PruneLevels(ended time.Time, limit int) error {
	return tx.db.Exec(`DELETE FROM escalation_levels WHERE (source, principal) IN
		(SELECT source, principal FROM escalation_levels WHERE ends_at <= ? LIMIT ?)`, ended.UTC(), limit).Error
}
