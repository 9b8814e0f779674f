package store

import "github.com/statusportal/portal/domain/status"

func (tx *Tx) series() ([]status.Series, error) { return nil, nil }

func (tx *Tx) saveSeries(_, _ status.Facts) error { return nil }
