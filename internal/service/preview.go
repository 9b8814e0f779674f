package service

import (
	"context"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/redact"
	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/store"
)

// A Preview is what a request would do if it were submitted now.
type Preview struct {
	// Reason is the text that would be published.
	Reason redact.Preview
	// Before and After are what the public sees without and with the change.
	Before, After *status.PublicView
	// Repeat is nil unless the change updates a lock that is already there.
	Repeat *status.Repeat
}

// Preview runs a request through the same steps as [Service.Submit], and stores nothing.
func (s *Service) Preview(ctx context.Context, caller access.Caller, request Request) (Preview, error) {
	if err := caller.Require(access.Admin); err != nil {
		return Preview{}, err
	}
	if err := s.checkReachable(); err != nil {
		return Preview{}, err
	}
	var planned plan
	err := s.options.Store.View(ctx, func(tx *store.Tx) (err error) {
		planned, err = s.plan(tx, request)
		return err
	})
	if err != nil {
		return Preview{}, err
	}

	current, now := s.Situation(), s.now()
	outcome, err := status.Apply(current.Catalog, current.Facts, planned.change, caller.Actor, now)
	if err != nil {
		return Preview{}, err
	}
	return Preview{
		Reason: planned.reason,
		Before: current.Public,
		After:  status.Resolve(current.Catalog, outcome.Facts, now),
		Repeat: status.FindRepeat(current.Facts, outcome.Facts, caller.ID),
	}, nil
}
