package service

import (
	"context"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/store"
)

// Submit makes the change that an ADMIN requests, and returns a situation that has it.
func (s *Service) Submit(ctx context.Context, caller access.Caller, request Request) (*status.Situation, error) {
	return s.submit(ctx, caller, func(txn *transaction) error {
		_, err := s.perform(txn, caller, request)
		return err
	})
}

func (s *Service) submit(ctx context.Context, caller access.Caller, work func(*transaction) error) (*status.Situation, error) {
	return s.submitAs(ctx, caller, access.Admin, work)
}

// submitAs commits the work of a caller who has at least a role.
func (s *Service) submitAs(ctx context.Context, caller access.Caller, role access.Role, work func(*transaction) error) (*status.Situation, error) {
	if err := caller.Require(role); err != nil {
		return nil, err
	}
	if err := s.checkReachable(); err != nil {
		return nil, err
	}
	// An operator whose phone loses its signal still meant the pause.
	return s.commit(context.WithoutCancel(ctx), work)
}

// perform returns the id of the window that the request made or edited, if it sets one.
func (s *Service) perform(txn *transaction, caller access.Caller, request Request) (windowID string, err error) {
	planned, err := s.plan(txn.Tx, request)
	if err != nil {
		return "", err
	}
	if change, ok := planned.change.(status.SetMaintenance); ok {
		windowID = change.WindowID(txn.ledger.facts, txn.now)
	}
	if err := txn.apply(planned.change, caller.Actor); err != nil {
		return "", err
	}
	return windowID, txn.AppendAudit(caller.Audit(txn.now, request.action(), planned.target, planned.reason.Text))
}

func (s *Service) plan(tx *store.Tx, request Request) (plan, error) {
	read, err := s.newReader(tx)
	if err != nil {
		return plan{}, err
	}
	planned := request.plan(read)
	// Clearing an unknown window succeeds, so the target may be anything that was pasted.
	planned.target = status.NormalizeID(read.redactor.Redact(planned.target).String())
	return planned, read.err
}

// newReader redacts with the addresses as they are stored, since the command
// line may have added an operator a moment ago.
func (s *Service) newReader(tx *store.Tx) (*reader, error) {
	addresses, err := tx.OperatorAddresses()
	if err != nil {
		return nil, err
	}
	return &reader{redactor: s.options.Redactor(addresses)}, nil
}
