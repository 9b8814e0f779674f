package auth

import (
	"context"
	"time"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/internal/store"
)

// Audit returns a page of the audit trail to an admin.
func (s *Service) Audit(ctx context.Context, caller access.Caller, page store.Page) ([]access.AuditEntry, error) {
	if err := caller.Require(access.Admin); err != nil {
		return nil, err
	}
	return view(ctx, s, func(tx *store.Tx) ([]access.AuditEntry, error) { return tx.Audit(page) })
}

func (s *Service) audit(tx *store.Tx, caller access.Caller, now time.Time, action, target, detail string) error {
	return tx.AppendAudit(caller.Audit(now, action, target, s.details.Redact(detail)))
}
