package store

// ReviseAnswers passes each stored answer that names an id through revise, one at a time, and keeps what that returns.
func (tx *Tx) ReviseAnswers(id string, revise func(answer []byte) ([]byte, error)) error {
	var keys []string
	if err := tx.db.Model(&Receipt{}).Where("answer LIKE ?", `%"`+id+`"%`).Pluck("key_hash", &keys).Error; err != nil {
		return err
	}
	for _, key := range keys {
		receipt := Receipt{KeyHash: key}
		if err := tx.db.Take(&receipt).Error; err != nil {
			return err
		}
		revised, err := revise([]byte(receipt.Answer))
		if err != nil {
			return err
		}
		if err := tx.db.Model(&receipt).Update("answer", string(revised)).Error; err != nil {
			return err
		}
	}
	return nil
}
