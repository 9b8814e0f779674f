package store

import (
	"time"

	"gorm.io/gorm"

	"github.com/statusportal/portal/domain/status"
)

// Leftovers are rows of one table that are to be deleted. A view finds them,
// so that the search holds up no writer.
type Leftovers struct {
	row  any
	key  string
	keys []any
	// expiredBy, if set, spares a row that was renewed after it was found.
	expiredBy time.Time
}

// Len returns how many rows there are.
func (l Leftovers) Len() int { return len(l.keys) }

// Discard deletes the rows, of which some may be gone already.
func (tx *Tx) Discard(rows Leftovers) error {
	query := tx.db
	if !rows.expiredBy.IsZero() {
		query = tx.expired(rows.expiredBy)
	}
	deleted := query.Where(rows.key+" IN ?", rows.keys).Delete(rows.row)
	if _, ok := rows.row.(*credentialRow); ok {
		return tx.credentialsChanged(deleted)
	}
	return deleted.Error
}

// OldHistory finds entries from before a time, except those that the operator view shows.
func (tx *Tx) OldHistory(before time.Time, limit int) (Leftovers, error) {
	return leftovers[historyRow, int64](tx.beyondNewest(&historyRow{}, status.HistoryLength, tx.db.Where("id > 0")).
		Where("changed_at < ?", before.UTC()), "id", limit)
}

// SurplusHistory finds entries with these triggers beyond the newest keep of them.
func (tx *Tx) SurplusHistory(triggers []status.Trigger, keep, limit int) (Leftovers, error) {
	return leftovers[historyRow, int64](tx.beyondNewest(&historyRow{}, keep, tx.db.Where(`"trigger" IN ?`, triggers)), "id", limit)
}

// OldAudit finds audit entries from before a time.
func (tx *Tx) OldAudit(before time.Time, limit int) (Leftovers, error) {
	return leftovers[auditRow, int64](tx.db.Where("at < ?", before.UTC()).Order("id"), "id", limit)
}

// SurplusAudit finds audit entries of an action beyond the newest keep of them.
func (tx *Tx) SurplusAudit(action string, keep, limit int) (Leftovers, error) {
	return leftovers[auditRow, int64](tx.beyondNewest(&auditRow{}, keep, tx.db.Where("action = ?", action)), "id", limit)
}

// ExpiredCredentials finds sessions, JWTs and API tokens that had expired by a time.
func (tx *Tx) ExpiredCredentials(by time.Time, limit int) (Leftovers, error) {
	return expiredLeftovers[credentialRow](tx, by, "hash", limit)
}

// ExpiredLinks finds enrolment links that had expired by a time.
func (tx *Tx) ExpiredLinks(by time.Time, limit int) (Leftovers, error) {
	return expiredLeftovers[linkRow](tx, by, "id", limit)
}

// ExpiredReceipts finds receipts that had expired by a time.
func (tx *Tx) ExpiredReceipts(by time.Time, limit int) (Leftovers, error) {
	return expiredLeftovers[Receipt](tx, by, "key_hash", limit)
}

func (tx *Tx) expired(by time.Time) *gorm.DB { return tx.db.Where("expires_at <= ?", by.UTC()) }

// beyondNewest selects the rows of a kind, oldest first, without the newest keep.
func (tx *Tx) beyondNewest(row any, keep int, kind *gorm.DB) *gorm.DB {
	boundary := tx.db.Model(row).Select("id").Where(kind).Order("id DESC").Offset(keep).Limit(1)
	return tx.db.Where(kind).Where("id <= (?)", boundary).Order("id")
}

func leftovers[Row, Key any](query *gorm.DB, key string, limit int) (Leftovers, error) {
	var keys []Key
	found := Leftovers{row: new(Row), key: key}
	err := query.Model(found.row).Limit(limit).Pluck(key, &keys).Error
	for _, each := range keys {
		found.keys = append(found.keys, each)
	}
	return found, err
}

func expiredLeftovers[Row any](tx *Tx, by time.Time, key string, limit int) (Leftovers, error) {
	found, err := leftovers[Row, string](tx.expired(by), key, limit)
	found.expiredBy = by
	return found, err
}
