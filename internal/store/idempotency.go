package store

import "time"

// A Receipt is the answer to a write that carried an idempotency key.
type Receipt struct {
	// KeyHash stands for the caller and their key, and RequestHash for what they asked.
	KeyHash     string `gorm:"primaryKey"`
	RequestHash string
	Answer      string
	ExpiresAt   time.Time
}

// TableName implements GORM's Tabler.
func (Receipt) TableName() string { return "idempotency_keys" }

// Receipt looks up the receipt that has not expired by now.
func (tx *Tx) Receipt(keyHash string, now time.Time) (receipt Receipt, found bool, err error) {
	result := tx.db.Where("key_hash = ? AND expires_at > ?", keyHash, now).Find(&receipt)
	return receipt, result.RowsAffected > 0, result.Error
}

// AddReceipt stores a receipt, in place of one for its key that has expired by now.
func (tx *Tx) AddReceipt(receipt Receipt, now time.Time) error {
	if err := tx.expired(now).Where("key_hash = ?", receipt.KeyHash).Delete(&Receipt{}).Error; err != nil {
		return err
	}
	return tx.db.Create(&receipt).Error
}
