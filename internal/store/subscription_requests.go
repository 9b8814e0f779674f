package store

import "time"

// A SubscriptionRequest is a visitor's wish, which counts once its address confirms it.
type SubscriptionRequest struct {
	ID int64
	// MailboxHash is the same for all the spellings that may reach one person.
	TokenHash, AddressHash, MailboxHash string
	// Sealed holds the address and the token, and is nil once the request is closed.
	Sealed     []byte
	Components []string `gorm:"serializer:json"`
	ExpiresAt  time.Time
}

// AddSubscriptionRequest stores a request, and sets its id.
func (tx *Tx) AddSubscriptionRequest(request *SubscriptionRequest) error {
	return tx.db.Create(request).Error
}

// SubscriptionRequest returns the one with this id, or nil if it is gone or has expired.
func (tx *Tx) SubscriptionRequest(id int64, now time.Time) (*SubscriptionRequest, error) {
	return findOrZero(tx.db.Where("id = ? AND expires_at > ?", id, now.UTC()), pointerTo[SubscriptionRequest])
}

// SubscriptionRequestByToken is [Tx.SubscriptionRequest] for the hash of a token.
func (tx *Tx) SubscriptionRequestByToken(hash string, now time.Time) (*SubscriptionRequest, error) {
	return findOrZero(tx.db.Where("token_hash = ? AND expires_at > ?", hash, now.UTC()), pointerTo[SubscriptionRequest])
}

// CountSubscriptionRequests returns how many are open, and how many one mailbox has, open or not.
func (tx *Tx) CountSubscriptionRequests(mailboxHash string) (open, forMailbox int, err error) {
	err = tx.db.Raw(`SELECT (SELECT COUNT(*) FROM subscription_requests WHERE sealed IS NOT NULL),
		(SELECT COUNT(*) FROM subscription_requests WHERE mailbox_hash = ?)`, mailboxHash).Row().Scan(&open, &forMailbox)
	return open, forMailbox, err
}

// CloseSubscriptionRequests wipes an address from its requests, so that none can be confirmed.
func (tx *Tx) CloseSubscriptionRequests(addressHash string) error {
	return tx.db.Exec(`UPDATE subscription_requests SET sealed = NULL WHERE address_hash = ?`, addressHash).Error
}

// PruneSubscriptionRequests removes those that have expired.
func (tx *Tx) PruneSubscriptionRequests(now time.Time) error {
	return tx.db.Where("expires_at <= ?", now.UTC()).Delete(&SubscriptionRequest{}).Error
}
