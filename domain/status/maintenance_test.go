package status_test

import (
	"testing"
	"time"

	"github.com/statusportal/portal/domain/status"
)

func TestFutureWindowIsOnlyAnnounced(t *testing.T) {
	p := newPortal(t, window(minute(30), minute(40)), window(minute(10), minute(20)))
	equal(t, "components", p.view().Components, newPortal(t).view().Components)
	equal(t, "retry", p.view().RetryAfterSeconds, nil)
	equal(t, "next window", *p.view().MaintenanceWindow, status.WindowView{
		ID: p.windowID(0), Blocking: true, PublicMessage: "Upgrading",
		ScheduledStartAt: minute(10), EstimatedEndAt: new(minute(20)), AffectedScopes: []string{},
	})
}

func TestPastStartMeansNow(t *testing.T) {
	shown := newPortal(t, window(minute(-30), minute(5))).view().MaintenanceWindow
	equal(t, "active", shown.Active, true)
	equal(t, "start", shown.ScheduledStartAt, epoch)
}

func TestOverlappingWindowsLockForTheirUnion(t *testing.T) {
	p := newPortal(t, window(minute(1), minute(5)), window(minute(3), minute(8)), window(minute(8), minute(9)))
	for n := range 11 {
		equal(t, "locked at "+minute(n).String(), p.viewAt(minute(n)).ReadOnly(), 1 <= n && n < 9)
	}
}

func TestWindowIsMovedAndCancelledByID(t *testing.T) {
	p := newPortal(t, window(minute(10), minute(60)), window(minute(70), minute(80)))
	first, second := p.windowID(0), p.windowID(1)

	p.do(bob, status.SetMaintenance{ID: first, EndsAt: minute(20)})
	equal(t, "start", p.view().MaintenanceWindow.ScheduledStartAt, minute(10))
	equal(t, "end", *p.view().MaintenanceWindow.EstimatedEndAt, minute(20))

	p.do(bob, status.SetMaintenance{ID: first, StartsAt: minute(90), EndsAt: minute(95)})
	equal(t, "order", []string{p.windowID(0), p.windowID(1)}, []string{second, first})

	equal(t, "triggers", p.do(bob, status.ClearMaintenance{ID: second}), triggers("maintenance_cleared"))
	equal(t, "next window", p.view().MaintenanceWindow.ID, first)
}

func TestClearingWithoutAnIDKeepsWhatIsAnnounced(t *testing.T) {
	p := newPortal(t, openWindow(), window(minute(10), minute(20)), status.ClearMaintenance{})
	equal(t, "state", p.view().State, status.Operational)
	equal(t, "next start", p.view().MaintenanceWindow.ScheduledStartAt, minute(10))
}

func TestNonBlockingWindow(t *testing.T) {
	notice := status.SetMaintenance{Reason: text("Cabling"), Blocking: new(false), EndsAt: minute(5)}
	p := newPortal(t, notice)
	equal(t, "state", p.view().State, status.Operational)
	equal(t, "components", p.view().Components, newPortal(t).view().Components)
	equal(t, "listed as running", p.view().MaintenanceWindows[0].Active, true)

	p.do(alice, openWindow())
	blocking := *p.view().MaintenanceWindow
	p.do(alice, notice)
	equal(t, "the blocking window", *p.view().MaintenanceWindow, blocking)

	notice.ID = blocking.ID
	_, err := p.try(alice, notice)
	equal(t, "field at fault", fieldAtFault(err), "blocking")
}

func TestWindowStartedByAFasterClockStaysLocked(t *testing.T) {
	p := newPortal(t)
	p.now = epoch.Add(2 * time.Second)
	p.do(alice, windowUntil(minute(5)))
	p.now = epoch
	p.do(bob, window(epoch.Add(time.Second), minute(10)))
	equal(t, "state", p.view().State, status.Maintenance)
	equal(t, "retry", p.view().RetryAfterSeconds, new(600))
}

func TestNumberOfWindowsIsBounded(t *testing.T) {
	p := newPortal(t)
	for n := range status.MaxWindows {
		p.do(alice, window(minute(n+1), minute(n+2)))
	}
	if _, err := p.try(alice, window(minute(500), minute(501))); err == nil {
		t.Error("one window too many was accepted")
	}
	edit := status.SetMaintenance{ID: p.windowID(0)}
	equal(t, "triggers of an edit", p.do(alice, edit), triggers(status.MaintenanceScheduled))
}
