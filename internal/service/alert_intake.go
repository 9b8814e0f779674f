package service

import (
	"context"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/domain/redact"
	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/store"
)

// maxAlertBatch is more than a body of the largest size holds of any real sender's alerts.
const maxAlertBatch = 10_000

// An AlertTally counts the alerts of a batch by where each stands after it.
type AlertTally struct {
	Firing    int `json:"firing"`
	Resolved  int `json:"resolved"`
	Unmatched int `json:"unmatched"`
}

// ReceiveAlerts takes in a webhook's alerts as one change. A repeat writes nothing.
func (s *Service) ReceiveAlerts(ctx context.Context, caller access.Caller, alerts []IncomingAlert) (AlertTally, error) {
	if len(alerts) > maxAlertBatch {
		return AlertTally{}, fault.Field("alerts", "must be at most 10,000")
	}
	var sightings map[string]status.Sighting
	_, err := s.submitAs(ctx, caller, access.Service, func(txn *transaction) error {
		read, err := s.newReader(txn.Tx)
		if err != nil {
			return err
		}
		reports, ids := make([]status.AlertReport, len(alerts)), make([]string, len(alerts))
		for i, alert := range alerts {
			reports[i] = alert.report(read.redactor)
			ids[i] = reports[i].ID
		}
		before, err := txn.Sightings(ids)
		if err != nil {
			return err
		}

		var change status.SetAlerts
		change, sightings = status.Triage(txn.setup.Catalog, txn.ledger.facts, before, reports, txn.now)
		change.Describe = describeAlerts(read.redactor)
		if err := txn.apply(change, caller.Actor); err != nil {
			return err
		}
		return txn.SaveSightings(before, sightings)
	})
	return tallyAlerts(sightings), err
}

// DismissAlert drops an alert whose resolve was lost. It is back if its sender repeats it.
func (s *Service) DismissAlert(ctx context.Context, caller access.Caller, id string) error {
	_, err := s.submitAs(ctx, caller, access.Maintainer, func(txn *transaction) error {
		firing, err := txn.FiringSightings()
		if err != nil {
			return err
		}
		alert, found := txn.ledger.facts.Alert(id)
		for _, sighting := range firing {
			if sighting.ID == id {
				alert, found = status.Alert{ID: id, Name: sighting.Name}, true
			}
		}
		if !found {
			return fault.New(fault.NotFound, "That alert is no longer firing.")
		}
		if err := txn.apply(status.DismissAlert{ID: id}, caller.Actor); err != nil {
			return err
		}
		if err := txn.ForgetSighting(id); err != nil {
			return err
		}
		return txn.AppendAudit(caller.Audit(txn.now, "alert.dismiss", alert.Title(), redact.Text{}))
	})
	return err
}

// FiringSightings returns the last word on each alert that has not resolved, newest first.
func (s *Service) FiringSightings(ctx context.Context) (sightings []status.Sighting, err error) {
	err = s.options.Store.View(ctx, func(tx *store.Tx) error {
		sightings, err = tx.FiringSightings()
		return err
	})
	return sightings, err
}

func tallyAlerts(sightings map[string]status.Sighting) (tally AlertTally) {
	for _, sighting := range sightings {
		switch sighting.Disposition {
		case status.Counted:
			tally.Firing++
		case status.Over:
			tally.Resolved++
		default:
			tally.Unmatched++
		}
	}
	return tally
}
