package status_test

import (
	"testing"
	"time"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/status"
)

func TestLockEndsOnlyOnceTheDatabaseConfirmsIt(t *testing.T) {
	for _, lock := range (changes{pauseUntil("all", minute(10)), windowUntil(minute(10))}) {
		p := newPortal(t, lock)
		p.now, p.facts.ConfirmedAt = minute(11), minute(10).Add(-time.Nanosecond)
		equal(t, "retry while unconfirmed", p.view().RetryAfterSeconds, new(1))
		p.facts.ConfirmedAt = minute(10)
		equal(t, "state once confirmed", p.view().State, status.Operational)
	}
}

func TestOutageHoldsLocksAsOpenEnded(t *testing.T) {
	notice := status.SetMaintenance{Blocking: new(false), EndsAt: minute(10)}
	p := newPortal(t, pauseUntil("trading", minute(10)), window(minute(20), minute(30)), notice)
	p.facts.ConfirmedAt, p.facts.Stale = minute(5), true

	equal(t, "end before it passes", p.viewAt(minute(9)).PausedScopes[0].ExpiresAt, new(minute(10)))
	held := p.viewAt(minute(10))
	equal(t, "end once held", held.PausedScopes[0].ExpiresAt, nil)
	equal(t, "retry", held.RetryAfterSeconds, new(60))
	equal(t, "windows, as only locks are held", len(held.MaintenanceWindows), 1)

	later := p.viewAt(minute(60))
	equal(t, "state", later.State, status.Maintenance)
	equal(t, "retry", later.RetryAfterSeconds, new(300))
	equal(t, "stale", later.Stale, true)
	equal(t, "impact during maintenance", later.Components["database"].Impact, status.MajorOutage)
}

func TestOutageDegrades(t *testing.T) {
	p := newPortal(t)
	p.facts.Stale = true
	equal(t, "state", p.view().State, status.Degraded)
	equal(t, "readiness", p.situation().Operator("").RawStateSources.ReadinessStatus, "stale")
	p.catalog = &status.Catalog{}
	equal(t, "state with no component for the database", p.view().State, status.Degraded)
}

func TestRecoverGivesFiveMinutes(t *testing.T) {
	p := newPortal(t, pauseUntil("trading", minute(10)), pauseUntil("defi", minute(90)), window(minute(20), minute(60)))
	p.now, p.facts.ConfirmedAt, p.facts.Stale = minute(60), minute(5), true

	entries, err := p.try(access.System(), status.Recover{})
	if err != nil {
		t.Fatal(err)
	}
	equal(t, "entries", len(entries), 2)
	for _, entry := range entries {
		equal(t, "state after "+entry.Headline, entry.To, status.Maintenance)
	}
	checkHistoryIsOneChain(t, p.history)
	equal(t, "stale", p.view().Stale, false)

	last := p.viewAt(minute(65).Add(-time.Nanosecond))
	equal(t, "state at the last moment", last.State, status.Maintenance)
	equal(t, "pauses at the last moment", len(last.PausedScopes), 2)
	after := p.viewAt(minute(65))
	equal(t, "state afterwards", after.State, status.Degraded)
	equal(t, "end that was not overdue", after.PausedScopes[0].ExpiresAt, new(minute(90)))
}

func TestOutageKeepsAnOperatorsWordsAndRaisesTheImpact(t *testing.T) {
	p := newPortal(t, degrade("database"))
	p.facts.Stale = true
	database := p.view().Components["database"]
	equal(t, "message", database.Message, "Slow database")
	equal(t, "impact", database.Impact, status.MajorOutage)
}
