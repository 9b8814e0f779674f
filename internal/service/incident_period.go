package service

import (
	"context"

	"github.com/statusportal/portal/domain/incident"
	"github.com/statusportal/portal/internal/store"
)

// IncidentPeriod returns a page of the incidents and maintenance of a period, without their updates.
func (s *Service) IncidentPeriod(ctx context.Context, query incident.PeriodQuery) (period incident.Period, err error) {
	err = s.options.Store.View(ctx, func(tx *store.Tx) error {
		period, err = tx.IncidentPeriod(query)
		return err
	})
	return period, err
}
