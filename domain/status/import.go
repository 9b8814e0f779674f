package status

import (
	"fmt"
	"slices"
	"time"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/domain/incident"
	"github.com/statusportal/portal/domain/redact"
)

// Import returns the facts with imported incidents that are open, and with
// maintenance that is running or to come as windows that do not block.
//
// It is no [Change], as it may run beside a portal whose catalog it does not
// know. So it takes none, leaves what is due to that portal, and has no views.
func Import(facts Facts, imported []*incident.Incident, excerpt func(*incident.Incident) redact.Text, actor access.Actor, now time.Time) (Outcome, error) {
	next := facts.clone()
	for _, told := range imported {
		if told.Kind == incident.Maintenance {
			next.importWindow(told, actor)
			continue
		}
		if wasOpen := next.setIncident(told, excerpt(told)); wasOpen || told.Status.IsOpen() {
			next.touchComponents(told.Components, now)
		}
	}
	if err := next.checkIncidentCount(); err != nil {
		return Outcome{}, err
	}
	if len(next.Windows) > MaxWindows {
		return Outcome{}, fault.New(fault.Invalid, "At most %d windows can be running or announced, and the import would make it %d.", MaxWindows, len(next.Windows))
	}

	// What fell due with no portal running must still be recorded at its own time.
	if facts.IsDue(now) {
		now = slices.MaxFunc([]time.Time{facts.NextDue(), facts.ChangedAt}, time.Time.Compare)
	}
	var entries []Entry
	if facts.Revision == 0 {
		entries = append(entries, Entry{At: now, From: facts.Recorded, To: facts.Recorded, Trigger: SystemInit, Actor: access.System(), Headline: setUpHeadline})
	}
	next.Revision, next.Recorded, next.ChangedAt = facts.Revision+1, next.stateAfterImport(facts), now
	entries = append(entries, Entry{
		At: now, From: facts.Recorded, To: next.Recorded, Trigger: IncidentsImported, Actor: actor,
		Headline: fmt.Sprintf("%d %s imported", len(imported), pick(len(imported) == 1, "incident or window", "incidents and windows")),
	})
	return Outcome{Facts: next, Entries: entries}, nil
}

// importWindow leaves a window alone once its timeline has gone on here.
func (f *Facts) importWindow(told *incident.Incident, actor access.Actor) {
	if told.Authored {
		return
	}
	take(&f.Windows, func(w Window) bool { return w.ID == told.ID && !w.Blocking })
	if told.Status.IsOpen() && !slices.ContainsFunc(f.Windows, func(w Window) bool { return w.ID == told.ID }) {
		f.Windows = append(f.Windows, Window{
			ID: told.ID, Reason: told.Title, CreatedBy: actor, StartsAt: told.ScheduledFor,
			StartRecorded: told.Status != incident.Scheduled, Term: Term{actor.ID: told.ScheduledUntil},
		})
	}
}

func (f *Facts) touchComponents(ids []string, now time.Time) {
	for _, id := range ids {
		if _, known := f.ComponentChanges[id]; known {
			f.ComponentChanges[id] = now
		}
	}
}

// stateAfterImport does without a catalog, as incidents decide only between operational and degraded.
func (f Facts) stateAfterImport(before Facts) State {
	otherCauses := len(f.Pauses) + len(f.Degradations) + len(f.Alerts) + len(f.Health)
	switch {
	case f.hasHarmfulIncident():
		return worse(before.Recorded, Degraded)
	case before.Recorded == Degraded && otherCauses == 0:
		return Operational
	default:
		return before.Recorded
	}
}
