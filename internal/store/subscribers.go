package store

import "time"

// A Subscriber is an address that was confirmed.
type Subscriber struct {
	// ID rises with each subscriber, and is never reused. The store assigns it.
	ID                     int64
	AddressHash, TokenHash string
	// Sealed holds the address and the token.
	Sealed      []byte
	ConfirmedAt time.Time
}

type subscriberComponentRow struct {
	SubscriberID int64
	Component    string
}

func (subscriberComponentRow) TableName() string { return "subscriber_components" }

const (
	choices         = `SELECT 1 FROM subscriber_components WHERE subscriber_id = subscribers.id`
	hearsEverything = `NOT EXISTS (` + choices + `)`
)

// AddSubscriber stores a subscriber to everything, and sets its id.
func (tx *Tx) AddSubscriber(subscriber *Subscriber) error {
	if err := tx.db.Create(subscriber).Error; err != nil {
		return err
	}
	return tx.adjustCounts(+1, "id = ?", subscriber.ID)
}

// Subscriber returns the one with this id, or nil.
func (tx *Tx) Subscriber(id int64) (*Subscriber, error) {
	return findOrZero(tx.db.Where("id = ?", id), pointerTo[Subscriber])
}

// SubscriberByAddress returns the one whose address has this hash, or nil.
func (tx *Tx) SubscriberByAddress(hash string) (*Subscriber, error) {
	return findOrZero(tx.db.Where("address_hash = ?", hash), pointerTo[Subscriber])
}

// SubscriberByToken returns the one whose token has this hash, or nil.
func (tx *Tx) SubscriberByToken(hash string) (*Subscriber, error) {
	return findOrZero(tx.db.Where("token_hash = ?", hash), pointerTo[Subscriber])
}

// RemoveSubscriber forgets an address, also in the requests that name it, and
// reports whether it was subscribed.
func (tx *Tx) RemoveSubscriber(addressHash string) (bool, error) {
	if err := tx.CloseSubscriptionRequests(addressHash); err != nil {
		return false, err
	}
	if err := tx.adjustCounts(-1, "address_hash = ?", addressHash); err != nil {
		return false, err
	}
	result := tx.db.Where("address_hash = ?", addressHash).Delete(&Subscriber{})
	return result.RowsAffected > 0, result.Error
}

// ChosenComponents returns what a subscriber hears of; none for everything.
func (tx *Tx) ChosenComponents(subscriberID int64) ([]string, error) {
	return find(tx.db.Where("subscriber_id = ?", subscriberID).Order("component"),
		func(r subscriberComponentRow) string { return r.Component })
}

// ChooseComponents replaces what a subscriber hears of.
func (tx *Tx) ChooseComponents(subscriberID int64, components []string) error {
	if err := tx.adjustCounts(-1, "id = ?", subscriberID); err != nil {
		return err
	}
	if err := tx.replaceChoices(subscriberID, components); err != nil {
		return err
	}
	return tx.adjustCounts(+1, "id = ?", subscriberID)
}

func (tx *Tx) replaceChoices(subscriberID int64, components []string) error {
	err := tx.db.Where("subscriber_id = ?", subscriberID).Delete(&subscriberComponentRow{}).Error
	if err != nil || len(components) == 0 {
		return err
	}
	rows := make([]subscriberComponentRow, len(components))
	for i, component := range components {
		rows[i] = subscriberComponentRow{SubscriberID: subscriberID, Component: component}
	}
	return tx.db.CreateInBatches(rows, upsertBatch).Error
}

// LastSubscriber returns the highest id; zero if there is no subscriber.
func (tx *Tx) LastSubscriber() (id int64, err error) {
	err = tx.db.Raw(`SELECT COALESCE(MAX(id), 0) FROM subscribers`).Scan(&id).Error
	return id, err
}

// Audience returns the first ids, above after and up to last, of those who
// hear of any of components. With no components, that is everyone.
func (tx *Tx) Audience(components []string, after, last int64, limit int) (ids []int64, err error) {
	query := tx.db.Model(&Subscriber{}).Where("id > ? AND id <= ?", after, last)
	if len(components) > 0 {
		query = query.Where(hearsEverything+` OR EXISTS (`+choices+` AND component IN ?)`, components)
	}
	err = query.Order("id").Limit(limit).Pluck("id", &ids).Error
	return ids, err
}

func pointerTo[Row any](row Row) *Row { return new(row) }
