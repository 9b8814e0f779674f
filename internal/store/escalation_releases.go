package store

import (
	"time"

	"gorm.io/gorm/clause"

	"github.com/statusportal/portal/domain/sigreport"
)

type releaseRow struct {
	Source    string `gorm:"primaryKey"`
	Principal string `gorm:"primaryKey"`
	At        time.Time
	Revision  int64
}

func (releaseRow) TableName() string { return "escalation_releases" }

func (r releaseRow) release() sigreport.Release {
	return sigreport.Release{Principal: r.Principal, At: r.At.UTC()}
}

// ReleasesAfter returns the releases of a source that were written after a revision, oldest first.
func (tx *Tx) ReleasesAfter(source string, revision int64) ([]sigreport.Release, error) {
	return find(tx.db.Where("source = ? AND revision > ?", source, revision).Order("revision"), releaseRow.release)
}

// AddRelease stores a release as the new revision of a source, and deletes the level that it lifts.
func (tx *Tx) AddRelease(source string, release sigreport.Release, revision int64) error {
	if err := tx.db.Where("source = ? AND principal = ?", source, release.Principal).Delete(&levelRow{}).Error; err != nil {
		return err
	}
	row := releaseRow{Source: source, Principal: release.Principal, At: release.At.UTC(), Revision: revision}
	if err := tx.db.Clauses(clause.OnConflict{UpdateAll: true}).Create(&row).Error; err != nil {
		return err
	}
	return tx.setSourceRevision(source, revision)
}

// PruneReleases deletes the releases, of any source, that were made before a time.
func (tx *Tx) PruneReleases(before time.Time) error {
	return tx.db.Where("at < ?", before.UTC()).Delete(&releaseRow{}).Error
}
