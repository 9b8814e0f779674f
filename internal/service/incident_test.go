package service

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/domain/incident"
	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/domain/uptime"
	"github.com/statusportal/portal/internal/store"
	"github.com/statusportal/portal/internal/store/storetest"
)

func onCall() access.Caller {
	return access.Caller{Actor: access.Actor{ID: "mo", Name: "mo@acme.example", Role: access.Maintainer}}
}

func slowAPI() OpenIncident {
	return OpenIncident{Title: "Slow answers", Message: "We are looking into it.", Components: []string{"API"}}
}

func step(id string, to incident.Status) UpdateIncident {
	return UpdateIncident{id, IncidentUpdate{Message: "Now " + string(to) + ".", Status: string(to)}}
}

func (f fixture) tell(request IncidentRequest) IncidentResult {
	f.t.Helper()
	result, err := f.WriteIncident(f.t.Context(), onCall(), request)
	if err != nil {
		f.t.Fatal(err)
	}
	return result
}

func (f fixture) timeline(id string) *incident.Incident {
	f.t.Helper()
	found, err := f.Incident(f.t.Context(), id)
	if err != nil {
		f.t.Fatal(err)
	}
	return found
}

// wantSteps checks the statuses of a timeline, oldest first.
func (f fixture) wantSteps(id string, want ...incident.Status) {
	f.t.Helper()
	var got []incident.Status
	for _, update := range slices.Backward(f.timeline(id).Updates) {
		got = append(got, update.Status)
	}
	if !slices.Equal(got, want) {
		f.t.Errorf("the steps of %s are %v, want %v", id, got, want)
	}
}

func (f fixture) timeSpent(component string) uptime.Durations {
	return f.ledger.uptime.Summarize(nil, f.setup.Catalog, f.clock.now(), time.UTC).Components[component].Spent
}

// wantSameAsFreshStart checks that what is kept up in memory is what the database holds.
func (f fixture) wantSameAsFreshStart() {
	f.t.Helper()
	var stored ledger
	err := f.options.Store.View(f.t.Context(), func(tx *store.Tx) (err error) {
		stored, err = load(tx, f.clock.now())
		return err
	})
	if err != nil {
		f.t.Fatal(err)
	}
	shown := func(l ledger) map[string]any {
		return map[string]any{
			"view": status.Resolve(f.setup.Catalog, l.facts, f.clock.now()), "history": l.history, "recent": l.recent,
			"uptime": l.uptime.Summarize(nil, f.setup.Catalog, f.clock.now(), time.UTC), "incident revision": l.facts.IncidentRevision,
		}
	}
	want := shown(stored)
	for name, got := range shown(f.ledger) {
		if !reflect.DeepEqual(got, want[name]) {
			f.t.Errorf("the %s in memory differs from the stored one:\n%+v\n%+v", name, got, want[name])
		}
	}
}

// listening starts a service that keeps what it announces.
func listening(t *testing.T, db *store.Store, c *clock) (fixture, *[]News) {
	t.Helper()
	options, heard := testOptions(db, c), new([]News)
	options.Announce = func(_ *store.Tx, news News) error {
		*heard = append(*heard, news)
		return nil
	}
	f := startWith(t, options, c)
	*heard = nil
	return f, heard
}

func postedStatuses(heard []News) (statuses []incident.Status) {
	for _, news := range heard {
		for _, post := range news.Posts {
			statuses = append(statuses, post.Update.Status)
		}
	}
	return statuses
}

func TestAnIncidentFromOpeningToPostmortem(t *testing.T) {
	storetest.Each(t, func(t *testing.T, open storetest.Opener) {
		c := &clock{}
		f, heard := listening(t, open(), c)
		replica := start(t, open(), c)

		id := f.tell(slowAPI()).ID
		f.wantState(status.Degraded)
		if api := f.Situation().Public.Components["api"]; api.Impact != status.DegradedPerformance || api.Message != "Slow answers" {
			t.Errorf("api = %+v", api)
		}
		f.pass(10 * time.Minute)
		worse := step(id, incident.Identified)
		worse.Impact, worse.Notify = "critical", new(false)
		f.tell(worse)
		replica.pass(5 * time.Minute)
		replica.tell(step(id, incident.Resolved))
		f.pass(time.Hour)
		f.wantState(status.Operational)
		f.tell(step(id, incident.Monitoring))
		f.pass(time.Minute)
		f.tell(step(id, incident.Resolved))
		f.pass(time.Hour)
		f.tell(step(id, incident.Postmortem))
		replica.pass(time.Second)

		replica.wantSteps(id, incident.Investigating, incident.Identified, incident.Resolved, incident.Monitoring, incident.Resolved, incident.Postmortem)
		f.wantTriggers(status.SystemInit, status.IncidentOpened, status.IncidentUpdated, status.IncidentResolved,
			status.IncidentOpened, status.IncidentResolved, status.IncidentUpdated)
		if spent := replica.timeSpent("api"); spent[uptime.Degraded] != 10*time.Minute || spent[uptime.MajorOutage] != 6*time.Minute {
			t.Errorf("spent = %v", spent)
		}
		want := []incident.Status{incident.Investigating, incident.Monitoring, incident.Resolved, incident.Postmortem}
		if got := postedStatuses(*heard); len(*heard) != 5 || !slices.Equal(got, want) {
			t.Errorf("%d announcements of %v, want 5 of %v", len(*heard), got, want)
		}
		f.wantSameAsFreshStart()
		replica.wantSameAsFreshStart()
	})
}

func TestMaintenanceHasATimeline(t *testing.T) {
	storetest.Each(t, func(t *testing.T, open storetest.Opener) {
		c := &clock{}
		f, heard := listening(t, open(), c)
		window := SetMaintenance{Reason: "Upgrade\nWith details.", ScheduledStartAt: c.in(time.Hour), EstimatedEndAt: c.in(3 * time.Hour), AffectedScopes: []string{"trading"}}
		f.do(window)
		id := f.Situation().Facts.Windows[0].ID
		window.ID, window.ScheduledStartAt = &id, c.in(2*time.Hour)
		f.do(window)
		window.Reason = "Database upgrade"
		f.do(window)
		revision := f.Situation().Facts.IncidentRevision
		f.do(window)
		f.do(Pause{Scope: "defi", Reason: "Unrelated"})
		if f.Situation().Facts.IncidentRevision != revision {
			t.Error("the revision of incidents rose with no change to one")
		}
		begins := c.now().Add(2 * time.Hour)
		f.pass(5 * time.Hour)

		want := []incident.Status{incident.Scheduled, incident.Scheduled, incident.Scheduled, incident.InProgress, incident.Completed}
		f.wantSteps(id, want...)
		if got := postedStatuses(*heard); !slices.Equal(got, want) {
			t.Errorf("announced %v, want %v", got, want)
		}
		if got := f.timeline(id); got.Title.String() != "Database upgrade" || !slices.Equal(got.Components, []string{"trading"}) ||
			!got.StartedAt.Equal(begins) || !got.ResolvedAt.Equal(begins.Add(time.Hour)) {
			t.Errorf("timeline = %+v", got)
		}

		f.do(SetMaintenance{Reason: "Later", ScheduledStartAt: c.in(time.Hour)})
		id = f.Situation().Facts.Windows[0].ID
		f.do(ClearMaintenance{ID: &id, Reason: "the vendor is late"})
		f.wantSteps(id, incident.Scheduled, incident.Cancelled)
		if strings.Contains(f.timeline(id).Updates[0].Message.String(), "vendor") {
			t.Error("the operator's note is public")
		}
		f.wantSameAsFreshStart()
	})
}

func TestARefusedIncidentChangesNothing(t *testing.T) {
	c := &clock{}
	f := start(t, storetest.SQLite(t)(), c)
	id := f.tell(slowAPI()).ID
	f.pass(time.Hour)
	opening := func(edit func(*OpenIncident)) IncidentRequest {
		request := slowAPI()
		edit(&request)
		return request
	}
	for want, request := range map[string]IncidentRequest{
		"title is required":                 opening(func(q *OpenIncident) { q.Title = " " }),
		"title must be one line":            opening(func(q *OpenIncident) { q.Title = "a\nb" }),
		"title must be at most 200":         opening(func(q *OpenIncident) { q.Title = strings.Repeat("é", 201) }),
		"message is required":               opening(func(q *OpenIncident) { q.Message = "" }),
		"message must be at most 100,000":   opening(func(q *OpenIncident) { q.Message = strings.Repeat("a", 100_001) }),
		"status must be one of":             opening(func(q *OpenIncident) { q.Status = "postmortem" }),
		"impact must be one of":             opening(func(q *OpenIncident) { q.Impact = "maintenance" }),
		"components must be one of":         opening(func(q *OpenIncident) { q.Components = []string{"nope"} }),
		"startedAt must not be in the":      opening(func(q *OpenIncident) { q.StartedAt = c.in(time.Hour) }),
		"startedAt must be given":           opening(func(q *OpenIncident) { q.ResolvedAt = c.in(-time.Hour) }),
		"resolvedAt goes only with":         opening(func(q *OpenIncident) { q.Status, q.ResolvedAt = "identified", c.in(0) }),
		"This needs the role ADMIN":         opening(func(q *OpenIncident) { q.Pause = &IncidentPause{Scope: "trading"} }),
		"There is no incident":              step("nope\x00", incident.Resolved),
		"Resolve the incident before":       step(id, incident.Postmortem),
		"at must not be before the inciden": UpdateIncident{id, IncidentUpdate{Message: "Early", At: c.in(-2 * time.Hour)}},
		"This incident has no update":       CorrectUpdate{ID: id, UpdateID: "nope"},
	} {
		revision := f.Situation().Facts.Revision
		_, err := f.WriteIncident(t.Context(), onCall(), request)
		if code := fault.CodeOf(err); err == nil || code == fault.Internal || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		if f.pass(0); f.Situation().Facts.Revision != revision {
			t.Errorf("%q changed something", want)
		}
	}
}

func TestACorrectionLeavesNoTraceAndTellsNobody(t *testing.T) {
	f, heard := listening(t, storetest.SQLite(t)(), &clock{})
	request := OpenIncident{Title: "Globex is down", Message: "Globex lost orders.", Components: []string{"api"}, Pause: &IncidentPause{Scope: "trading"}}
	opened, err := f.WriteIncident(t.Context(), admin("ada"), request)
	if err != nil {
		t.Fatal(err)
	}
	f.pass(time.Hour)
	f.tell(CorrectIncident{opened.ID, IncidentCorrection{Title: new("Errors")}})
	corrected := f.tell(CorrectUpdate{opened.ID, opened.UpdateID, UpdateCorrection{Message: new("Some orders failed.")}})

	var audit []access.AuditEntry
	err = f.options.Store.View(t.Context(), func(tx *store.Tx) (err error) {
		audit, err = tx.Audit(store.Page{Size: 100})
		return err
	})
	if err != nil || len(audit) != 4 {
		t.Fatalf("audit = %+v, %v", audit, err)
	}
	if kept, _ := json.Marshal([]any{audit, f.ledger.facts, f.ledger.history, f.ledger.uptime, f.ledger.recent}); strings.Contains(string(kept), "Globex") {
		t.Errorf("the old text survives in %s", kept)
	}
	if corrected.UpdateID != opened.UpdateID || len(postedStatuses(*heard)) != 1 {
		t.Errorf("the update is now %s, and %v were announced", corrected.UpdateID, postedStatuses(*heard))
	}
	f.wantSameAsFreshStart()
}

func TestAPreviewOfAnIncidentStoresNothing(t *testing.T) {
	f := start(t, storetest.SQLite(t)(), &clock{})
	request := slowAPI()
	request.Message, request.Pause = "Ask **us**, password=hunter2", &IncidentPause{Scope: "trading"}
	preview, err := f.PreviewIncident(t.Context(), admin("ada"), request)
	if err != nil || preview.Before.State != status.Operational || preview.After.State != status.Paused ||
		preview.MessageText.Markdown != preview.Update.Message || strings.Contains(preview.Update.Message.String(), "hunter2") {
		t.Fatalf("preview = %+v, %v", preview, err)
	}
	f.pass(time.Second)
	f.wantTriggers(status.SystemInit)
}

func TestAWindowThatWasStoredWithoutATimelineGetsOneSilently(t *testing.T) {
	db, c := storetest.SQLite(t)(), &clock{}
	before := start(t, db, c).ledger.facts
	outcome, err := status.Apply(status.BuiltinCatalog(), before, status.SetMaintenance{}, access.System(), c.now())
	if err == nil {
		err = db.Update(t.Context(), func(tx *store.Tx) error { return tx.SaveFacts(before, outcome.Facts) })
	}
	if err != nil {
		t.Fatal(err)
	}
	options := testOptions(db, c)
	options.Announce = func(_ *store.Tx, news News) error {
		if len(news.Posts) > 0 {
			t.Errorf("announced %+v", news.Posts)
		}
		return nil
	}
	f := startWith(t, options, c)
	f.wantSteps(outcome.Facts.Windows[0].ID, incident.InProgress)
	f.wantSameAsFreshStart()
}

func TestRecentIncidentsOutliveTheDatabaseInABoundedFile(t *testing.T) {
	t.Parallel()
	server, db := ownPostgres(t)
	c := &clock{}
	options := testOptions(db, c)
	options.SaveDir = t.TempDir()
	f := startWith(t, options, c)
	short, long := f.tell(slowAPI()), f.tell(slowAPI())
	for range 8 {
		f.tell(UpdateIncident{long.ID, IncidentUpdate{Message: strings.Repeat("All work. ", incident.MaxMessageLength/10)}})
	}

	server.Stop()
	f = startWith(t, options, c)
	file, err := os.Stat(filepath.Join(options.SaveDir, "incidents.saved"))
	if err != nil || file.Size() > savedTextBytes+savedTextBytes/10 {
		t.Errorf("the file is %+v, %v", file, err)
	}
	if !f.timeline(short.ID).Updates[0].Equal(short.Updates[0]) || len(f.timeline(long.ID).Updates) != 5 || len(f.Situation().Public.Incidents) != 2 {
		t.Errorf("restored %+v, and %d updates of the long one", f.timeline(short.ID), len(f.timeline(long.ID).Updates))
	}

	server.Start()
	if f.pass(time.Second); len(f.timeline(long.ID).Updates) != 9 {
		t.Error("the incident stays abridged with the database back")
	}
}

func TestAReplicaReadsOnlyWhatChanged(t *testing.T) {
	storetest.Each(t, func(t *testing.T, open storetest.Opener) {
		c := &clock{}
		f, replica := start(t, open(), c), start(t, open(), c)
		f.tell(slowAPI())
		replica.pass(0)
		before := replica.ledger
		for range 3 {
			f.do(Pause{Scope: "trading", Reason: "Settling"})
			f.pass(20 * time.Hour)
			f.do(Resume{Scope: "trading"})
			replica.pass(time.Hour)
			replica.wantSameAsFreshStart()
		}
		if after := replica.ledger; after.uptime.Records["cache"] != before.uptime.Records["cache"] || after.recent[0] != before.recent[0] {
			t.Error("what did not change was read again")
		}
	})
}
