package service

import (
	"context"

	"github.com/statusportal/portal/domain/status"
)

// ownAlertPrefix keeps the portal's own alerts apart from senders', whose ids are hexadecimal.
const ownAlertPrefix = "portal:"

// SetOwnAlert raises or resolves one of the portal's own alerts, which shows a
// component as degraded in neutral words. The key names it to operators. A call
// that changes nothing does not touch the database.
func (s *Service) SetOwnAlert(ctx context.Context, key, component string, firing bool) error {
	alert := status.Alert{ID: ownAlertPrefix + key, Component: status.NormalizeID(component), Impact: status.DegradedPerformance}
	if situation := s.Situation(); situation != nil {
		known, fires := situation.Facts.Alert(alert.ID)
		if fires == firing && (!firing || known.Component == alert.Component) {
			return nil
		}
	}
	if err := s.checkReachable(); err != nil {
		return err
	}

	change := status.SetAlerts{Describe: describeAlerts(s.options.Redactor(nil))}
	if firing {
		change.Firing = []status.Alert{alert}
	} else {
		change.Resolved = []string{alert.ID}
	}
	_, err := s.commit(ctx, func(txn *transaction) error { return txn.applyOwn(change) })
	return err
}
