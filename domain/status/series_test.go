package status_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/domain/recurrence"
	"github.com/statusportal/portal/domain/status"
)

// nightly runs from 03:00 to 04:00, first on 2 January. As a portal's first change it is rs-2.
func nightly() status.SetSeries {
	return status.SetSeries{Reason: text("Backups"), Rule: recurrence.Rule{
		Zone: recurrence.Zone{Location: time.UTC}, Frequency: recurrence.Daily, Interval: 1, Clock: 3 * time.Hour, Duration: time.Hour,
	}}
}

func editedNightly(edit func(*status.SetSeries)) status.SetSeries {
	series := nightly()
	series.ID = "rs-2"
	edit(&series)
	return series
}

func january(day, hour, minute int) time.Time {
	return time.Date(2030, time.January, day, hour, minute, 0, 0, time.UTC)
}

func night(day int) string { return fmt.Sprintf("rs-2-203001%02d", day) }

// wake moves the clock as if the portal had been off meanwhile.
func (p *portal) wake(at time.Time) {
	p.tb.Helper()
	p.now = at
	p.do(access.System(), status.Advance{})
}

// runTo moves the clock through each start and end.
func (p *portal) runTo(at time.Time) {
	p.tb.Helper()
	for p.facts.IsDue(at) {
		p.wake(p.facts.NextDue())
	}
	p.now = at
}

// wantWindows takes each as its id and its times, such as "rs-2-20300102 2 03:00-04:00".
func (p *portal) wantWindows(state status.State, want ...string) {
	p.tb.Helper()
	var got []string
	for _, window := range p.view().MaintenanceWindows {
		got = append(got, window.ID+window.ScheduledStartAt.Format(" 2 15:04-")+window.EstimatedEndAt.Format("15:04"))
	}
	equal(p.tb, "the windows", got, want)
	equal(p.tb, "the state", p.view().State, state)
}

func (p *portal) wantRefusal(change status.Change, code fault.Code) {
	p.tb.Helper()
	_, err := p.try(alice, change)
	equal(p.tb, fmt.Sprintf("the answer to %+v", change), fault.CodeOf(err), code)
}

func TestSeriesKeepsItsNextOccurrenceAsAWindow(t *testing.T) {
	p := newPortal(t, editedNightly(func(s *status.SetSeries) { s.ID, s.Rule.Last = "", january(3, 0, 0) }))
	p.wantWindows(status.Operational, night(2)+" 2 03:00-04:00")
	p.runTo(january(2, 3, 0))
	p.wantWindows(status.Maintenance, night(2)+" 2 03:00-04:00")
	p.facts = fromJSON[status.Facts](t, toJSON(t, p.facts))
	p.runTo(january(2, 4, 0))
	p.wantWindows(status.Operational, night(3)+" 3 03:00-04:00")
	p.runTo(january(3, 4, 0))
	p.wantWindows(status.Operational)
	equal(t, "the series left", len(p.facts.Series), 0)
}

func TestSeriesLocksNothingAtOnceAndIsMadeOnce(t *testing.T) {
	p := newPortal(t)
	p.now = january(2, 3, 30)
	p.do(alice, nightly())
	equal(t, "a repeat", p.do(bob, nightly()), nil)
	p.wantWindows(status.Operational, night(3)+" 3 03:00-04:00")
}

func TestSeriesAfterATimeOff(t *testing.T) {
	for _, first := range (changes{status.Advance{}, status.Reconcile{}}) {
		p := newPortal(t, nightly())
		p.now = january(20, 4, 0).AddDate(5, 0, 0)
		equal(t, "the history", p.do(access.System(), first), triggers(status.MaintenanceEnabled, status.MaintenanceExpired, status.MaintenanceScheduled))
		p.wantWindows(status.Operational, "rs-2-20350121 21 03:00-04:00")
	}
	p := newPortal(t, nightly())
	p.wake(january(20, 3, 59))
	p.wantWindows(status.Maintenance, night(20)+" 20 03:00-04:00")
}

func TestPostsAndClearsDuringAnOccurrence(t *testing.T) {
	p := newPortal(t, nightly())
	p.runTo(january(2, 3, 10))
	p.do(alice, windowUntil(january(2, 3, 20)))
	p.wantWindows(status.Maintenance, night(2)+" 2 03:00-04:00")
	p.do(deploy, windowUntil(january(2, 5, 0)))
	p.wantWindows(status.Maintenance, night(2)+" 2 03:00-05:00")

	p.do(alice, status.ClearMaintenance{})
	p.do(alice, status.ClearMaintenance{})
	p.wantWindows(status.Operational, night(3)+" 3 03:00-04:00")
	equal(t, "the next reason", p.view().MaintenanceWindow.PublicMessage, "Backups")

	p.runTo(january(3, 3, 10))
	p.do(alice, openWindow())
	p.runTo(january(4, 3, 10))
	p.do(alice, status.ClearMaintenance{})
	p.wantWindows(status.Operational, night(5)+" 5 03:00-04:00")
}

func TestCancelledOccurrenceNeverComesBack(t *testing.T) {
	p := newPortal(t, nightly(), status.ClearMaintenance{ID: night(2)}, status.ClearMaintenance{ID: night(4)})
	p.do(alice, editedNightly(func(s *status.SetSeries) { s.Rule.Clock = 5 * time.Hour }))
	p.wantRefusal(status.SkipOccurrence{ID: night(2), Undo: true}, fault.Conflict)
	p.wantWindows(status.Operational, night(3)+" 3 05:00-06:00")
	p.runTo(january(3, 6, 0))
	p.wantWindows(status.Operational, night(5)+" 5 05:00-06:00")
}

func TestSkipAndUndo(t *testing.T) {
	p := newPortal(t, nightly(), status.SkipOccurrence{ID: night(3)}, status.SkipOccurrence{ID: night(2)})
	p.wantWindows(status.Operational, night(4)+" 4 03:00-04:00")
	equal(t, "a repeat", p.do(alice, status.SkipOccurrence{ID: night(2)}), nil)
	p.wantRefusal(status.MoveOccurrence{ID: night(2), StartsAt: january(2, 9, 0)}, fault.Conflict)

	p.do(alice, status.SkipOccurrence{ID: night(2), Undo: true})
	p.wantWindows(status.Operational, night(2)+" 2 03:00-04:00", night(4)+" 4 03:00-04:00")
	p.runTo(january(2, 3, 0))
	p.wantRefusal(status.SkipOccurrence{ID: night(2)}, fault.Conflict)
	p.runTo(january(3, 3, 30))
	p.wantWindows(status.Operational, night(4)+" 4 03:00-04:00")
	for _, id := range []string{night(3), night(1), night(32), "rs-2", "rs-22-20300105", "mw-1"} {
		p.wantRefusal(status.SkipOccurrence{ID: id, Undo: true}, fault.Invalid)
	}
}

func TestMoveAndUndo(t *testing.T) {
	p := newPortal(t, nightly(), status.MoveOccurrence{ID: night(2), StartsAt: january(2, 9, 0)})
	p.wantWindows(status.Operational, night(2)+" 2 09:00-10:00")
	p.do(alice, status.MoveOccurrence{ID: night(2), Undo: true})
	p.wantWindows(status.Operational, night(2)+" 2 03:00-04:00")
	p.wantRefusal(status.MoveOccurrence{ID: night(2), StartsAt: epoch}, fault.Invalid)
	p.wantRefusal(status.MoveOccurrence{ID: night(2), StartsAt: minute(5), EndsAt: minute(5)}, fault.Invalid)

	// The two swap places, and the one between them is not lost.
	p.do(alice, status.MoveOccurrence{ID: night(2), StartsAt: january(4, 9, 0), EndsAt: january(4, 9, 30)})
	p.do(alice, status.MoveOccurrence{ID: night(4), StartsAt: january(2, 1, 0)})
	p.wantWindows(status.Operational, night(4)+" 2 01:00-02:00", night(3)+" 3 03:00-04:00", night(2)+" 4 09:00-09:30")
	p.runTo(january(4, 3, 30))
	p.wantWindows(status.Operational, night(2)+" 4 09:00-09:30")
	p.wantRefusal(status.MoveOccurrence{ID: night(2), Undo: true}, fault.Conflict)
}

func TestEditingASeries(t *testing.T) {
	p := newPortal(t, nightly(), status.MoveOccurrence{ID: night(4), StartsAt: january(4, 9, 0)})
	p.do(alice, editedNightly(func(s *status.SetSeries) { s.Reason, s.Rule.Clock = text("Restores"), 2*time.Hour }))
	p.wantWindows(status.Operational, night(2)+" 2 02:00-03:00", night(4)+" 4 09:00-10:00")
	equal(t, "the moved one's reason", p.view().MaintenanceWindows[1].PublicMessage, "Restores")

	p.runTo(january(2, 2, 30))
	p.do(alice, editedNightly(func(s *status.SetSeries) { s.Rule.Interval, s.Rule.Clock = 3, 20*time.Hour }))
	p.wantWindows(status.Maintenance, night(2)+" 2 02:00-03:00")
	p.runTo(january(2, 3, 0))
	p.wantWindows(status.Operational, night(5)+" 5 20:00-21:00")

	p.runTo(january(5, 12, 0))
	p.do(alice, editedNightly(func(s *status.SetSeries) { s.Rule.Clock = 11*time.Hour + 30*time.Minute }))
	p.wantWindows(status.Operational, night(6)+" 6 11:30-12:30")

	p.wantRefusal(editedNightly(func(s *status.SetSeries) { s.Rule.Last = january(4, 0, 0) }), fault.Invalid)
	p.wantRefusal(editedNightly(func(s *status.SetSeries) { s.AffectedScopes = []string{"nothing"} }), fault.Invalid)
	p.wantRefusal(editedNightly(func(s *status.SetSeries) { s.ID = "rs-3" }), fault.Invalid)
}

func TestRemovingASeriesLiftsNoLock(t *testing.T) {
	p := newPortal(t, nightly(), status.MoveOccurrence{ID: night(4), StartsAt: january(4, 9, 0)})
	p.runTo(january(2, 3, 30))
	p.do(alice, status.RemoveSeries{ID: " RS-2 "})
	p.wantWindows(status.Maintenance, night(2)+" 2 03:00-04:00")
	p.runTo(january(2, 4, 0))
	p.wantWindows(status.Operational)
	equal(t, "a repeat", p.do(alice, status.RemoveSeries{ID: "rs-2"}), nil)
}

func TestSeriesAreBounded(t *testing.T) {
	p := newPortal(t)
	for i := range status.MaxSeries {
		p.do(alice, editedNightly(func(s *status.SetSeries) { s.ID, s.Rule.Clock = "", time.Duration(i)*time.Minute }))
	}
	p.wantRefusal(nightly(), fault.Invalid)

	p = newPortal(t, nightly())
	p.runTo(epoch.AddDate(0, 3, 0))
	if marks := len(p.facts.Series[0].Marks); marks > 15 {
		t.Errorf("%d marks are kept", marks)
	}
}

// Whatever operators do, an occurrence starts once at most, and what is listed as next is announced.
func TestRandomChangesToASeries(t *testing.T) {
	for seed := range uint64(30) {
		random, p := rand.New(rand.NewPCG(seed, 0)), newPortal(t, nightly())
		over := map[string]bool{}
		for range 100 {
			before := p.facts
			frozen := toJSON(t, before)
			id := "rs-2" + p.now.AddDate(0, 0, random.IntN(4)).Format("-20060102")
			change := oneOf[status.Change](random,
				status.Advance{}, status.ClearMaintenance{}, status.ClearMaintenance{ID: id},
				status.SkipOccurrence{ID: id, Undo: random.IntN(2) == 0},
				status.MoveOccurrence{ID: id, Undo: random.IntN(3) == 0, StartsAt: p.now.Add(time.Duration(random.IntN(60)) * time.Hour)},
				editedNightly(func(s *status.SetSeries) {
					s.Rule.Interval, s.Rule.Clock, s.Rule.Duration = 1+random.IntN(2), time.Duration(random.IntN(24))*time.Hour, 10*time.Hour
				}))
			_, _ = p.try(alice, change) // A refusal changes nothing, and is as good a step as any.
			p.runTo(p.now.Add(time.Duration(random.IntN(9)) * time.Hour))
			equal(t, "the facts from before", toJSON(t, before), frozen)

			for _, window := range before.Windows {
				if window.StartRecorded && !slices.ContainsFunc(p.facts.Windows, func(w status.Window) bool { return w.ID == window.ID }) {
					over[window.ID] = true
				}
			}
			coming := p.facts.NextOccurrences(p.facts.Series[0], p.now, 20)
			coming = slices.DeleteFunc(coming, func(o status.Occurrence) bool { return o.State == status.Skipped })
			if coming[0].State == status.Planned || slices.ContainsFunc(coming, func(o status.Occurrence) bool { return over[o.ID] }) {
				t.Fatalf("seed %d, at %s after %+v: %v are over, and to come are %+v", seed, p.now, change, over, coming)
			}
		}
	}
}

func TestAnOutageOfTheDatabasePlaysBackNoOccurrences(t *testing.T) {
	p := newPortal(t, editedNightly(func(s *status.SetSeries) { s.ID, s.Blocking = "", new(false) }))
	p.now = january(20, 12, 0)
	if history := p.do(access.System(), status.Recover{LostAt: january(1, 13, 0)}); len(history) > 5 {
		t.Errorf("the history: %v", history)
	}
}
