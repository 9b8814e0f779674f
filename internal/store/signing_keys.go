package store

type signingKeyRow struct {
	Purpose   string `gorm:"primaryKey"`
	SealedKey []byte
}

func (signingKeyRow) TableName() string { return "signing_keys" }

// SigningKey returns the sealed key for a purpose, or nil if there is none.
func (tx *Tx) SigningKey(purpose string) ([]byte, error) {
	return findOrZero(tx.db.Where("purpose = ?", purpose), func(r signingKeyRow) []byte { return r.SealedKey })
}

// AddSigningKey stores the sealed key for a purpose that has none.
func (tx *Tx) AddSigningKey(purpose string, sealed []byte) error {
	return tx.db.Create(&signingKeyRow{Purpose: purpose, SealedKey: sealed}).Error
}
