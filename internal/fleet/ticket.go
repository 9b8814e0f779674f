package fleet

import (
	"crypto/sha256"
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

// A ticket stands for a release with an idempotency key. A retry without one
// would lift a level that the principal has earned since. The zero value has no key.
type ticket struct{ keyHash, requestHash string }

func newTicket(caller access.Caller, key string, request ReleaseRequest) (ticket, error) {
	if key == "" {
		return ticket{}, nil
	}
	if len(key) > maxKeyLength {
		return ticket{}, fault.Field(keyHeader, "must be at most %d bytes", maxKeyLength)
	}
	hash := func(parts ...string) string { return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q", parts))) }
	return ticket{keyHash: hash(releaseAction, caller.ID, key), requestHash: hash(request.Source, request.Principal)}, nil
}

// once returns the answer that the ticket got before, or else makes the release and keeps its answer.
func (t ticket) once(tx *store.Tx, now time.Time, release func() (Released, error)) (Released, error) {
	if t.keyHash == "" {
		return release()
	}
	earlier, found, err := tx.Receipt(t.keyHash, now)
	switch {
	case err != nil:
		return Released{}, err
	case found && earlier.RequestHash != t.requestHash:
		return Released{}, &fault.Error{
			Code: fault.KeyReused, Field: keyHeader, Message: "was used for another request; send a new key with a new request",
		}
	case found:
		answer := Released{Replayed: true}
		err := json.Unmarshal([]byte(earlier.Answer), &answer)
		return answer, err
	}

	answer, err := release()
	if err != nil {
		return Released{}, err
	}
	body, err := json.Marshal(answer)
	if err != nil {
		return Released{}, err
	}
	receipt := store.Receipt{KeyHash: t.keyHash, RequestHash: t.requestHash, Answer: string(body), ExpiresAt: now.Add(receiptLifetime)}
	return answer, tx.AddReceipt(receipt, now)
}
