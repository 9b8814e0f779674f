// Package idempotency makes a write safe to retry. For a day, a request that
// repeats its Idempotency-Key gets the first answer and changes nothing.
package idempotency

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"time"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/internal/store"
)

const (
	keyHeader       = "Idempotency-Key"
	maxKeyLength    = 255
	receiptLifetime = 24 * time.Hour
)

// An Answer is what a write is answered with, in JSON.
type Answer struct {
	JSON []byte
	// Replayed reports that the write was made earlier, and this was its answer.
	Replayed bool
}

// A Ticket stands for one caller's request under one key. The zero value has no key.
type Ticket struct{ keyHash, requestHash string }

// NewTicket returns the ticket of a request, whose key may be empty. Its hashes are keyed
// with secret, as a plain hash would let someone guess the secrets in a request.
func NewTicket(secret []byte, caller access.Caller, key, action string, request any) (Ticket, error) {
	if key == "" {
		return Ticket{}, nil
	}
	if len(key) > maxKeyLength {
		return Ticket{}, fault.Field(keyHeader, "must be at most %d bytes", maxKeyLength)
	}
	asked, err := json.Marshal(request)
	if err != nil {
		return Ticket{}, err
	}
	return Ticket{
		keyHash:     hash(secret, fmt.Appendf(nil, "%q %q", caller.ID, key)),
		requestHash: hash(secret, fmt.Appendf(nil, "%s %s", action, asked)),
	}, nil
}

// Once returns the answer that the ticket got before, or else that of perform. It stores
// the receipt with the change, so that no crash can leave one without the other.
func (t Ticket) Once(tx *store.Tx, now time.Time, perform func() ([]byte, error)) (Answer, error) {
	if t.keyHash == "" {
		body, err := perform()
		return Answer{JSON: body}, err
	}
	earlier, found, err := tx.Receipt(t.keyHash, now)
	switch {
	case err != nil:
		return Answer{}, err
	case found && earlier.RequestHash == t.requestHash:
		return Answer{JSON: []byte(earlier.Answer), Replayed: true}, nil
	case found:
		return Answer{}, &fault.Error{
			Code: fault.KeyReused, Field: keyHeader, Message: "was used for another request; send a new key with a new request",
		}
	}

	body, err := perform()
	if err != nil {
		return Answer{}, err
	}
	receipt := store.Receipt{KeyHash: t.keyHash, RequestHash: t.requestHash, Answer: string(body), ExpiresAt: now.Add(receiptLifetime)}
	return Answer{JSON: body}, tx.AddReceipt(receipt, now)
}

func hash(secret, data []byte) string {
	mac := hmac.New(sha256.New, secret)
	mac.Write(data)
	return hex.EncodeToString(mac.Sum(nil))
}
