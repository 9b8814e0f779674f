package service

import (
	"context"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/idempotency"
)

// An Answer is what a write is answered with.
type Answer = idempotency.Answer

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
		return s.encodeAnswer(s.situationAfter(txn), windowID)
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
	ticket, err := idempotency.NewTicket(s.receiptKey, caller, write.key, write.action, write.request)
	if err != nil {
		return Answer{}, err
	}
	var answer Answer
	_, err = s.submitAs(ctx, caller, write.role, func(txn *transaction) (err error) {
		answer, err = ticket.Once(txn.Tx, txn.now, func() ([]byte, error) { return perform(txn) })
		return err
	})
	return answer, err
}

func (s *Service) encodeAnswer(situation *status.Situation, windowID string) ([]byte, error) {
	view := s.OperatorView(situation)
	view.WindowID = windowID
	return s.EncodeOperatorView(view)
}
