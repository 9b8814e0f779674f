package service

import "github.com/statusportal/portal/domain/status"

// PreviewSeries returns the series that a request would set, with its first few
// occurrences. It goes with [Service.Preview], which has the text as it would be published.
func (s *Service) PreviewSeries(request SetSeries, count int) (status.Series, []status.Occurrence, error) {
	if err := s.checkReachable(); err != nil {
		return status.Series{}, nil, err
	}
	read := reader{redactor: s.options.Redactor(nil)}
	change := request.plan(&read).change.(status.SetSeries)
	if read.err != nil {
		return status.Series{}, nil, read.err
	}
	current, now := s.Situation(), s.now()
	series, err := change.Result(current.Catalog, current.Facts, now)
	if err != nil {
		return status.Series{}, nil, err
	}
	outcome, err := status.Apply(current.Catalog, current.Facts, change, series.CreatedBy, now)
	if err != nil {
		return status.Series{}, nil, err
	}
	// A series that is already there is not made again, and its dates are those of the rule.
	if applied, ok := outcome.Facts.SeriesOf(series.ID); ok {
		series = applied
	}
	return series, outcome.Facts.NextOccurrences(series, now, count), nil
}
