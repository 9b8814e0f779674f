package store

import (
	"time"

	"gorm.io/gorm/clause"
)

// A Notice is one thing to tell, stored once for all its deliveries.
type Notice struct {
	ID, Event, Title string
	// Content is JSON that the store does not decode.
	Content   string
	CreatedAt time.Time
}

// AddNotice stores a notice unless one has its id, and reports whether it did.
func (tx *Tx) AddNotice(notice Notice) (bool, error) {
	result := tx.db.Clauses(clause.OnConflict{DoNothing: true}).Create(&notice)
	return result.RowsAffected > 0, result.Error
}

// Notice returns the one with this id.
func (tx *Tx) Notice(id string) (notice Notice, err error) {
	err = tx.db.Where("id = ?", id).Take(&notice).Error
	return notice, err
}

// NoticesMentioning returns the ids of those whose event has a prefix and whose content may hold a text.
func (tx *Tx) NoticesMentioning(text, eventPrefix string) (ids []string, err error) {
	err = tx.db.Model(&Notice{}).Where("event LIKE ? AND content LIKE ?", eventPrefix+"%", "%"+text+"%").Pluck("id", &ids).Error
	return ids, err
}

// ReviseNotice replaces a notice's title and content.
func (tx *Tx) ReviseNotice(notice Notice) error {
	return tx.db.Select("title", "content").Updates(&notice).Error
}

// PruneNotices removes those from before a time that have no delivery.
func (tx *Tx) PruneNotices(before time.Time) error {
	return tx.db.Where("created_at < ? AND NOT EXISTS (SELECT 1 FROM deliveries WHERE notice_id = notices.id)", before.UTC()).
		Delete(&Notice{}).Error
}
