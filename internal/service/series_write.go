package service

import (
	"context"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/status"
)

// SetSeriesOnce is [Service.SubmitOnce] with an answer that names the series.
func (s *Service) SetSeriesOnce(ctx context.Context, caller access.Caller, request SetSeries, key string) (Answer, error) {
	once := keyedWrite{role: access.Admin, action: request.action(), request: request, key: key}
	return s.writeOnce(ctx, caller, once, func(txn *transaction) ([]byte, error) {
		planned, err := s.plan(txn.Tx, request)
		if err != nil {
			return nil, err
		}
		id := planned.change.(status.SetSeries).SeriesID(txn.setup.Catalog, txn.ledger.facts, txn.now)
		if _, err := s.perform(txn, caller, request); err != nil {
			return nil, err
		}
		view := s.OperatorView(s.situationAfter(txn))
		view.SeriesID = id
		return s.EncodeOperatorView(view)
	})
}
