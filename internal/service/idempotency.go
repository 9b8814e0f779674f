package service

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"time"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/plainjson"
	"github.com/statusportal/portal/internal/store"
)

const (
	receiptLifetime = 24 * time.Hour
	maxKeyLength    = 255
)

// An Answer is what a write is answered with, in JSON.
type Answer struct {
	JSON []byte
	// Replayed reports that the write was made earlier, and this was its answer.
	Replayed bool
}

// SubmitOnce is [Service.Submit] for callers that retry, and answers with the
// operator view. For a day, a request that repeats a key gets the first answer
// and changes nothing. An empty key repeats none.
func (s *Service) SubmitOnce(ctx context.Context, caller access.Caller, request Request, key string) (Answer, error) {
	if key == "" {
		var windowID string
		situation, err := s.submit(ctx, caller, func(txn *transaction) (err error) {
			windowID, err = s.perform(txn, caller, request)
			return err
		})
		if err != nil {
			return Answer{}, err
		}
		body, err := s.encodeAnswer(situation, windowID)
		return Answer{JSON: body}, err
	}
	once := keyedWrite{role: access.Admin, action: request.action(), request: request, key: key}
	return s.writeOnce(ctx, caller, once, func(txn *transaction) ([]byte, error) {
		windowID, err := s.perform(txn, caller, request)
		if err != nil {
			return nil, err
		}
		s.mu.Lock()
		situation := s.situationLocked(txn.ledger, txn.now)
		s.mu.Unlock()
		return s.encodeAnswer(situation, windowID)
	})
}

// A keyedWrite is a request with the role that it needs and its idempotency key, which may be empty.
type keyedWrite struct {
	role    access.Role
	action  string
	request any
	key     string
}

// writeOnce commits perform and returns its answer, or returns the answer that the key got earlier.
func (s *Service) writeOnce(ctx context.Context, caller access.Caller, write keyedWrite, perform func(*transaction) ([]byte, error)) (Answer, error) {
	if len(write.key) > maxKeyLength {
		return Answer{}, fault.Field("Idempotency-Key", "must be at most %d bytes", maxKeyLength)
	}
	asked, err := json.Marshal(write.request)
	if err != nil {
		return Answer{}, err
	}
	receipt := store.Receipt{
		KeyHash:     s.hash(fmt.Appendf(nil, "%q %q", caller.ID, write.key)),
		RequestHash: s.hash(fmt.Appendf(nil, "%s %s", write.action, asked)),
	}

	var answer Answer
	_, err = s.submitAs(ctx, caller, write.role, func(txn *transaction) (err error) {
		if write.key == "" {
			answer.JSON, err = perform(txn)
		} else {
			answer, err = txn.performOnce(receipt, perform)
		}
		return err
	})
	return answer, err
}

// performOnce stores the receipt with the change, so that no crash can leave one without the other.
func (txn *transaction) performOnce(receipt store.Receipt, perform func(*transaction) ([]byte, error)) (Answer, error) {
	earlier, found, err := txn.Receipt(receipt.KeyHash, txn.now)
	switch {
	case err != nil:
		return Answer{}, err
	case found && earlier.RequestHash == receipt.RequestHash:
		return Answer{JSON: []byte(earlier.Answer), Replayed: true}, nil
	case found:
		return Answer{}, &fault.Error{
			Code: fault.KeyReused, Field: "Idempotency-Key", Message: "was used for another request; send a new key with a new request",
		}
	}

	body, err := perform(txn)
	if err != nil {
		return Answer{}, err
	}
	receipt.Answer, receipt.ExpiresAt = string(body), txn.now.Add(receiptLifetime)
	return Answer{JSON: body}, txn.AddReceipt(receipt, txn.now)
}

func (s *Service) encodeAnswer(situation *status.Situation, windowID string) ([]byte, error) {
	view := s.OperatorView(situation)
	view.WindowID = windowID
	return plainjson.Marshal(view)
}

// hash has a key, as a plain hash would let someone guess the secrets in a request.
func (s *Service) hash(data []byte) string {
	mac := hmac.New(sha256.New, s.receiptKey)
	mac.Write(data)
	return hex.EncodeToString(mac.Sum(nil))
}
