package service

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/incident"
	"github.com/statusportal/portal/domain/redact"
	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/store"
)

// importBatch is how many incidents are compared and written between two reports of progress.
const importBatch = 250

// An ImportResult counts the incidents and maintenance of an import.
type ImportResult struct{ Added, Updated, Unchanged int }

// Import stores incidents and maintenance from elsewhere under their own ids, all
// or none of them, and notifies nobody. Repeating it adds only what is new.
// Progress may be nil, and must not call the Service.
//
// It uses neither the setup nor the ledger in memory. So a command beside a running
// portal calls it without [Service.Start], which would impose the command's catalog.
func (s *Service) Import(ctx context.Context, caller access.Caller, incidents []*incident.Incident, progress func(done int)) (ImportResult, error) {
	if err := caller.Require(access.Maintainer); err != nil {
		return ImportResult{}, err
	}
	imported, err := prepareImport(incidents, s.now())
	if err != nil {
		return ImportResult{}, err
	}
	if progress == nil {
		progress = func(int) {}
	}

	var run importRun
	err = s.options.Store.UpdateInBulk(ctx, func(tx *store.Tx) (err error) {
		run = importRun{Tx: tx}
		if run.facts, err = tx.Facts(); err != nil {
			return err
		}
		for batch := range slices.Chunk(imported, importBatch) {
			if err := run.merge(batch); err != nil {
				return err
			}
			progress(len(run.changed) + run.Unchanged)
		}
		return run.record(caller, s.now())
	})
	if err != nil {
		return ImportResult{}, err
	}
	if s.Situation() != nil {
		// If this fails, the next sync serves the import, as it does on every other replica.
		_, _ = s.commit(ctx, func(*transaction) error { return nil })
	}
	return run.ImportResult, nil
}

// prepareImport also folds an incident that is listed twice into one.
func prepareImport(incidents []*incident.Incident, now time.Time) ([]*incident.Incident, error) {
	prepared, places := make([]*incident.Incident, 0, len(incidents)), make(map[string]int, len(incidents))
	for _, raw := range incidents {
		one, err := raw.Imported(now)
		if err != nil {
			return nil, err
		}
		place, isRepeat := places[one.ID]
		if !isRepeat {
			places[one.ID], prepared = len(prepared), append(prepared, one)
		} else if prepared[place], err = prepared[place].Merge(one); err != nil {
			return nil, err
		}
	}
	return prepared, nil
}

// An importRun is the transaction of one import.
type importRun struct {
	*store.Tx
	ImportResult

	facts   status.Facts
	changed []*incident.Incident
}

func (r *importRun) merge(batch []*incident.Incident) error {
	ids := make([]string, len(batch))
	for i, one := range batch {
		ids[i] = one.ID
	}
	stored, err := r.IncidentsByID(ids...)
	if err != nil {
		return err
	}

	var changes []store.IncidentChange
	for _, after := range batch {
		before := stored[after.ID]
		if before != nil {
			if after, err = before.Merge(after); err != nil {
				return err
			}
		}
		switch before {
		case after:
			r.Unchanged++
			continue
		case nil:
			r.Added++
		default:
			r.Updated++
		}
		after.Revision = r.facts.Revision + 1
		changes, r.changed = append(changes, store.IncidentChange{Before: before, After: after}), append(r.changed, after)
	}
	return r.SaveIncidents(changes...)
}

// record stores what the import does to the facts, with its history and its audit entry.
func (r *importRun) record(caller access.Caller, now time.Time) error {
	counts := redact.New(redact.Known{}).Redact(fmt.Sprintf("incidents and maintenance: %d added, %d updated, %d unchanged", r.Added, r.Updated, r.Unchanged))
	if err := r.AppendAudit(caller.Audit(now, actionImportIncidents, "", counts)); err != nil || len(r.changed) == 0 {
		return err
	}
	outcome, err := status.Import(r.facts, r.changed, excerptOf, caller.Actor, now)
	if err != nil {
		return err
	}
	for _, entry := range outcome.Entries {
		if _, err := r.AppendHistory(entry); err != nil {
			return err
		}
	}
	outcome.Facts.IncidentRevision = outcome.Facts.Revision
	return r.SaveFacts(r.facts, outcome.Facts)
}
