package service

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/domain/incident"
	"github.com/statusportal/portal/domain/redact"
	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/domain/uptime"
	"github.com/statusportal/portal/internal/store"
	"github.com/statusportal/portal/internal/store/storetest"
)

// hosted returns an incident from elsewhere, with an update for each status, ten minutes apart.
func hosted(id string, startedAt time.Time, steps ...incident.Status) *incident.Incident {
	redactor := redact.New(redact.Known{})
	one := &incident.Incident{
		ID: id, Kind: incident.Unplanned, Title: redactor.Redact("Errors"), Impact: incident.Critical,
		Components: []string{"api", "retired"}, StartedAt: startedAt,
	}
	for i, to := range steps {
		one.Status, one.UpdatedAt = to, startedAt.Add(time.Duration(i)*10*time.Minute)
		update := incident.Update{ID: fmt.Sprint("u", i), Status: to, Message: redactor.RedactMarkdown("It is " + string(to) + "."), At: one.UpdatedAt}
		one.Updates = slices.Insert(one.Updates, 0, update)
	}
	return one
}

func hostedMaintenance(id string, from, until time.Time) *incident.Incident {
	one := hosted(id, from.AddDate(0, 0, -7), incident.Scheduled)
	one.Kind, one.Impact, one.ScheduledFor, one.ScheduledUntil = incident.Maintenance, incident.MaintenanceImpact, from, until
	return one
}

// pastIncidents returns a number of them that are resolved, one in each period before a time.
func pastIncidents(count int, before time.Time, period time.Duration) []*incident.Incident {
	incidents := make([]*incident.Incident, count)
	for i := range incidents {
		startedAt := before.Add(-time.Hour - time.Duration(i)*period)
		incidents[i] = hosted(fmt.Sprintf("past%08d", i), startedAt, incident.Investigating, incident.Identified, incident.Monitoring, incident.Resolved)
	}
	return incidents
}

// importBeside imports as a command does: with no start, and a catalog that has nothing.
func importBeside(tb testing.TB, db *store.Store, c *clock, want ImportResult, incidents ...*incident.Incident) {
	tb.Helper()
	options, done := testOptions(db, c), 0
	options.Setup.Catalog = &status.Catalog{}
	got, err := New(options).Import(tb.Context(), access.Caller{Actor: access.Host()}, incidents, func(n int) { done = n })
	if err != nil || got != want || done != len(incidents) {
		tb.Fatalf("import = %+v, %v after %d; want %+v", got, err, done, want)
	}
}

func TestAnImportBesideARunningPortal(t *testing.T) {
	storetest.Each(t, func(t *testing.T, open storetest.Opener) {
		c := &clock{}
		f, heard := listening(t, open(), c)
		f.pass(48 * time.Hour)
		now := c.now()
		page := []*incident.Incident{
			hosted("Over", now.Add(-24*time.Hour), incident.Investigating, incident.Resolved),
			hosted("open", now.Add(-time.Hour), incident.Investigating),
			hostedMaintenance("coming", now.Add(time.Hour), now.Add(2*time.Hour)),
			hostedMaintenance("running", now.Add(-time.Hour), now.Add(3*time.Hour)),
			hostedMaintenance("gone", now.Add(-3*time.Hour), now.Add(-2*time.Hour)),
		}
		importBeside(t, open(), c, ImportResult{Added: 5}, page...)
		importBeside(t, open(), c, ImportResult{Unchanged: 5}, page...)
		f.pass(0)
		f.do(Resume{Scope: "defi"})

		f.wantState(status.Degraded)
		f.wantTriggers(status.SystemInit, status.IncidentsImported)
		windows := f.Situation().Public.MaintenanceWindows
		if len(windows) != 2 || windows[0].ID != "running" || !windows[0].Active || windows[0].Blocking || windows[1].Active {
			t.Errorf("windows = %+v", windows)
		}
		if got := f.timeSpent("api")[uptime.MajorOutage]; got != 70*time.Minute {
			t.Errorf("api was down for %v, want 70 minutes", got)
		}
		if len(*heard) != 0 || f.timeline("gone").Status != incident.Completed || f.timeline("OVER").ResolvedAt.IsZero() {
			t.Errorf("heard %+v, with %+v and %+v", *heard, f.timeline("gone"), f.timeline("over"))
		}
		f.wantSameAsFreshStart()

		// What happens here from now on outlasts another import.
		f.tell(step("open", incident.Resolved))
		f.tell(CorrectUpdate{"over", "u0", UpdateCorrection{Message: new("Reworded.")}})
		f.do(ClearMaintenance{ID: new("running")})
		f.pass(time.Hour)
		page[1] = hosted("open", now.Add(-time.Hour), incident.Investigating, incident.Identified)
		importBeside(t, open(), c, ImportResult{Updated: 1, Unchanged: 4}, page...)
		f.pass(time.Hour)

		f.wantState(status.Operational)
		f.wantSteps("open", incident.Investigating, incident.Identified, incident.Resolved)
		f.wantSteps("coming", incident.Scheduled, incident.InProgress, incident.Completed)
		if got := f.timeline("over").Updates[1].Message.String(); got != "Reworded." || len(f.Situation().Facts.Windows) != 0 {
			t.Errorf("the correction reads %q, and the windows are %+v", got, f.Situation().Facts.Windows)
		}
		f.wantSameAsFreshStart()
	})
}

func TestAnImportIsAllOrNothing(t *testing.T) {
	c := &clock{}
	f := start(t, storetest.SQLite(t)(), c)
	importBeside(t, f.options.Store, c, ImportResult{Added: 1}, hostedMaintenance("taken", c.now().AddDate(-1, 0, 0), c.now()))
	tooManyOpen := pastIncidents(incident.MaxOpen+1, c.now(), time.Hour)
	for _, one := range tooManyOpen {
		one.Status = incident.Monitoring
	}
	for name, bad := range map[string][]*incident.Incident{
		"an id that is a path": {hosted("../x", c.now(), incident.Resolved)},
		"an unknown status":    {hosted("x", c.now(), "fixed")},
		"the other kind's id":  {hosted("taken", c.now(), incident.Resolved)},
		"too many open":        tooManyOpen,
	} {
		_, err := f.Import(t.Context(), onCall(), append([]*incident.Incident{hosted("good", c.now(), incident.Resolved)}, bad...), nil)
		if code := fault.CodeOf(err); code != fault.Invalid && code != fault.Conflict {
			t.Errorf("%s: %v", name, err)
		}
		if _, err := f.Incident(t.Context(), "good"); fault.CodeOf(err) != fault.NotFound {
			t.Errorf("%s: a part was stored: %v", name, err)
		}
	}
}

func TestOldIncidentsAreReadFromTheStore(t *testing.T) {
	storetest.Each(t, func(t *testing.T, open storetest.Opener) {
		const count, day = 60, 24 * time.Hour
		c := &clock{}
		past := pastIncidents(count, c.now(), day)
		importBeside(t, open(), c, ImportResult{Added: count}, past...)
		f := start(t, open(), c)
		f.wantTriggers(status.SystemInit, status.IncidentsImported, status.ConfigurationChanged)

		ids := func(incidents []*incident.Incident, err error) (list []string) {
			if err != nil {
				t.Fatal(err)
			}
			for _, one := range incidents {
				list = append(list, one.ID)
			}
			return list
		}
		for name, read := range map[string][2][]string{
			"recent": {ids(f.Situation().Recent, nil), ids(past[:incident.RecentLength], nil)},
			"page":   {ids(f.Incidents(t.Context(), store.IncidentPage{Kind: incident.Unplanned, Before: past[56].ID, Size: 2})), ids(past[57:59], nil)},
		} {
			if !slices.Equal(read[0], read[1]) {
				t.Errorf("%s = %v, want %v", name, read[0], read[1])
			}
		}

		// One that is dated out of the recent ones makes room for the next, and one that is reopened joins them.
		before := f.Situation().Recent
		f.tell(CorrectIncident{past[0].ID, IncidentCorrection{StartedAt: c.in(-100 * day)}})
		f.tell(step(past[59].ID, incident.Identified))
		after := f.Situation().Recent
		if len(after) != incident.RecentLength+1 || !slices.Equal(after[:incident.RecentLength-1], before[1:]) {
			t.Errorf("recent = %v, or its pointers changed", ids(after, nil))
		}
		f.wantSameAsFreshStart()
	})
}
