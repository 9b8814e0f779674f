package store

import (
	"time"

	"gorm.io/gorm"

	"github.com/statusportal/portal/domain/redact"
)

// A DeliveryState is how far a delivery has come.
type DeliveryState string

// The states. A pending delivery is waiting, being sent, or to be tried again.
const (
	DeliveryPending DeliveryState = "pending"
	DeliveryDone    DeliveryState = "delivered"
	DeliveryFailed  DeliveryState = "failed"
)

// A Delivery is one notice on its way to one destination, which may be all the subscribers.
type Delivery struct {
	// ID rises with each delivery. The store assigns it.
	ID       int64
	NoticeID string
	// Event and Title are the notice's, and are set in lists alone.
	Event string `gorm:"->"`
	Title string `gorm:"->"`
	// Destination is an id, and Name what it was called. Neither holds a URL or an address.
	Destination, Name string
	State             DeliveryState
	// Attempts counts the tries, and Reason says why the last one that failed did.
	Attempts int
	Reason   redact.Text

	// Mail to all the subscribers goes by their ids: it has Reached one, and ends at LastSubscriber.
	Reached, LastSubscriber int64
	// Sent, Refused and Deferred count those mails. A deferred one becomes a delivery of its own.
	Sent, Refused, Deferred int

	QueuedAt, UpdatedAt time.Time `gorm:"autoUpdateTime:false"`
	// RetryAt is nil unless the delivery waits for another attempt.
	RetryAt *time.Time
}

// AddDelivery stores a delivery, and sets its id.
func (tx *Tx) AddDelivery(delivery *Delivery) error { return tx.db.Create(delivery).Error }

// Delivery returns the one with this id, or nil.
func (tx *Tx) Delivery(id int64) (*Delivery, error) {
	return findOrZero(tx.db.Where("id = ?", id), pointerTo[Delivery])
}

// AdvanceDelivery replaces a pending delivery, and reports false if it no longer stands as before.
func (tx *Tx) AdvanceDelivery(before, after Delivery) (bool, error) {
	result := tx.db.Select("*").
		Where("state = ? AND attempts = ? AND reached = ?", DeliveryPending, before.Attempts, before.Reached).Updates(&after)
	return result.RowsAffected > 0, result.Error
}

// RemoveDelivery forgets a delivery.
func (tx *Tx) RemoveDelivery(id int64) error {
	return tx.db.Where("id = ?", id).Delete(&Delivery{}).Error
}

// NextDelivery returns the id of a destination's oldest pending delivery; zero for none.
func (tx *Tx) NextDelivery(destination string) (id int64, err error) {
	err = tx.pending().Where("destination = ?", destination).Select("COALESCE(MIN(id), 0)").Scan(&id).Error
	return id, err
}

// NextDeliveries returns each destination's oldest pending delivery, with its id and destination alone.
func (tx *Tx) NextDeliveries(limit int) (next []Delivery, err error) {
	err = tx.pending().Select("MIN(id) AS id, destination").Group("destination").Order("MIN(id)").Limit(limit).Scan(&next).Error
	return next, err
}

func (tx *Tx) pending() *gorm.DB { return tx.db.Model(&Delivery{}).Where("state = ?", DeliveryPending) }

// Deliveries returns a page of those in a state, or of all if it is empty.
func (tx *Tx) Deliveries(state DeliveryState, page Page) (deliveries []Delivery, err error) {
	query := tx.db.Scopes(page.scope).Select(`*,
		(SELECT event FROM notices WHERE notices.id = notice_id) AS event,
		(SELECT title FROM notices WHERE notices.id = notice_id) AS title`)
	if state != "" {
		query = query.Where("state = ?", state)
	}
	err = query.Find(&deliveries).Error
	return deliveries, err
}

// CountDeliveries returns how many each destination has in a state.
func (tx *Tx) CountDeliveries(state DeliveryState) (map[string]int64, error) {
	return tx.tally(`SELECT destination AS name, COUNT(*) AS total FROM deliveries WHERE state = ? GROUP BY destination`, state)
}

// PruneDeliveries removes those that are over, except for the newest few that are from since or later.
func (tx *Tx) PruneDeliveries(since time.Time, few int) error {
	return tx.db.Exec(`DELETE FROM deliveries WHERE state <> ? AND (updated_at < ? OR
		id <= (SELECT id FROM deliveries WHERE state <> ? ORDER BY id DESC LIMIT 1 OFFSET ?))`,
		DeliveryPending, since.UTC(), DeliveryPending, few).Error
}
