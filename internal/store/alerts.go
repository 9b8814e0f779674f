package store

import "github.com/statusportal/portal/domain/status"

func (tx *Tx) alerts() ([]status.Alert, error) { return nil, nil }

func (tx *Tx) saveAlerts(_, _ status.Facts) error { return nil }
