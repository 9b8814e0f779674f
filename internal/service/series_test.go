package service

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/statusportal/portal/domain/incident"
	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/store/storetest"
)

// tuesdays is rs-2 as a portal's first change.
func tuesdays() SetSeries {
	return SetSeries{
		Reason: "Backups", TimeZone: "Europe/Berlin", Frequency: "weekly", Weekdays: []string{"Tue"},
		StartTime: "03:00", Duration: "2h", FirstDate: new("2027-03-22"), AffectedScopes: []string{"payments"},
	}
}

func (f fixture) passTo(at string) {
	f.t.Helper()
	parsed, err := time.Parse(time.RFC3339, at)
	if err != nil {
		f.t.Fatal(err)
	}
	f.pass(parsed.Sub(f.clock.now()))
}

func (f fixture) wantTimelines(want map[string]incident.Status) {
	f.t.Helper()
	got := map[string]incident.Status{}
	for _, timeline := range f.Situation().Recent {
		got[timeline.ID] = timeline.Status
	}
	if diff := cmp.Diff(want, got); diff != "" {
		f.t.Errorf("timelines (-want +got):\n%s", diff)
	}
}

func TestSeriesHoldsItsWallClockAcrossRestartsAndReplicas(t *testing.T) {
	storetest.Each(t, func(t *testing.T, open storetest.Opener) {
		f := start(t, open(), new(clock))
		f.do(tuesdays())
		f.do(SkipOccurrence{ID: "rs-2-20270406"})
		want := f.Situation().Facts.Series[0]

		other := start(t, open(), f.clock)
		got := other.Situation().Facts.Series[0]
		if diff := cmp.Diff(toValues(want), toValues(got)); diff != "" {
			t.Errorf("the series as it reads back (-want +got):\n%s", diff)
		}
		for _, step := range []struct {
			at    string
			state status.State
		}{
			{"2027-03-23T01:59:59Z", status.Operational},
			{"2027-03-23T02:00:00Z", status.Maintenance},
			{"2027-03-23T04:00:00Z", status.Operational},
			{"2027-03-30T00:59:59Z", status.Operational},
			{"2027-03-30T01:00:00Z", status.Maintenance},
			{"2027-04-06T01:30:00Z", status.Operational},
		} {
			f.passTo(step.at)
			other.pass(0)
			f.wantState(step.state)
			other.wantState(step.state)
		}
		occurrence := []status.Trigger{status.MaintenanceEnabled, status.MaintenanceExpired, status.MaintenanceScheduled}
		f.wantTriggers(slices.Concat(
			[]status.Trigger{status.SystemInit, status.SeriesChanged, status.MaintenanceScheduled, status.SeriesChanged}, occurrence, occurrence)...)
		other.wantTimelines(map[string]incident.Status{
			"rs-2-20270323": incident.Completed, "rs-2-20270330": incident.Completed, "rs-2-20270413": incident.Scheduled,
		})
	})
}

// toValues returns all that a series holds, in a form that compares.
func toValues(s status.Series) []any {
	return []any{DescribeSeries(s), s.Marks, s.Horizon, s.ChangedAt, s.CreatedBy}
}

func TestSeriesAfterThePortalWasOffForAYear(t *testing.T) {
	open := storetest.SQLite(t)
	f := start(t, open(), new(clock))
	f.do(tuesdays())
	f.clock.advance(366 * 24 * time.Hour)

	f = start(t, open(), f.clock)
	f.wantState(status.Operational)
	f.wantTimelines(map[string]incident.Status{"rs-2-20270323": incident.Completed, "rs-2-20280307": incident.Scheduled})
}

func TestSkippedOccurrenceGetsItsTimelineBack(t *testing.T) {
	f := start(t, storetest.SQLite(t)(), new(clock))
	f.do(tuesdays())
	f.do(SkipOccurrence{ID: "rs-2-20270323"})
	f.wantTimelines(map[string]incident.Status{"rs-2-20270323": incident.Cancelled, "rs-2-20270330": incident.Scheduled})
	f.do(SkipOccurrence{ID: "rs-2-20270323", Undo: true})
	f.wantTimelines(map[string]incident.Status{"rs-2-20270323": incident.Scheduled, "rs-2-20270330": incident.Scheduled})

	f.wantNoNews("a series set as it is described", func() { f.do(DescribeSeries(f.Situation().Facts.Series[0])) })
	f.do(RemoveSeries{ID: "rs-2"})
	f.wantTimelines(map[string]incident.Status{"rs-2-20270323": incident.Cancelled, "rs-2-20270330": incident.Cancelled})
}

func TestAnswerNamesTheSeries(t *testing.T) {
	f := start(t, storetest.SQLite(t)(), new(clock))
	edited, other := tuesdays(), tuesdays()
	edited.ID, edited.Duration, other.StartTime = new("RS-2"), "1h", "06:00"
	for _, write := range []struct {
		name    string
		request SetSeries
		key     string
		place   int
	}{{"new", tuesdays(), "key", 0}, {"replayed", tuesdays(), "key", 0}, {"another", other, "", 1}, {"repeated", tuesdays(), "", 0}, {"edited", edited, "", 0}} {
		answer, err := f.SetSeriesOnce(t.Context(), admin("ada"), write.request, write.key)
		if err != nil {
			t.Fatal(err)
		}
		if want := `"seriesId":"` + f.Situation().Facts.Series[write.place].ID + `"`; !strings.Contains(string(answer.JSON), want) {
			t.Errorf("%s: the answer lacks %s", write.name, want)
		}
	}
}
