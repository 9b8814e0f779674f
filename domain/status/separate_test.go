package status_test

import (
	"testing"

	"github.com/statusportal/portal/domain/status"
)

func separateWindow() status.SetMaintenance {
	return status.SetMaintenance{Reason: text("Migrating"), Separate: true}
}

// set makes a change as the deploy script, and returns the id of its window.
func (p *portal) set(change status.SetMaintenance) string {
	p.tb.Helper()
	id := change.WindowID(p.facts, p.now)
	p.do(deploy, change)
	return id
}

func TestSeparateWindowLeavesTheRunningOneAlone(t *testing.T) {
	p := newPortal(t, windowUntil(minute(30)))
	before := p.view().MaintenanceWindows
	first, second := p.set(separateWindow()), p.set(separateWindow())
	equal(t, "windows", len(p.view().MaintenanceWindows), 3)

	p.do(deploy, status.ClearMaintenance{ID: first})
	equal(t, "leading window", p.view().MaintenanceWindow.ID, second)
	p.do(deploy, status.ClearMaintenance{ID: second})
	equal(t, "what is left", p.view().MaintenanceWindows, before)
}

func TestRepeatNeverJoinsASeparateWindow(t *testing.T) {
	p := newPortal(t)
	own := p.set(separateWindow())
	shared := p.set(windowUntil(minute(10)))
	equal(t, "the repeat's window", p.set(windowUntil(minute(20))), shared)

	p.do(deploy, status.ClearMaintenance{ID: own})
	equal(t, "what is left", p.view().MaintenanceWindow.ID, shared)
	equal(t, "its end", *p.view().MaintenanceWindow.EstimatedEndAt, minute(20))
}

func TestSeparateWindowIsEditedByID(t *testing.T) {
	p := newPortal(t)
	own := p.set(separateWindow())
	equal(t, "id", p.set(status.SetMaintenance{ID: own, EndsAt: minute(5)}), own)
	equal(t, "end", *p.view().MaintenanceWindow.EstimatedEndAt, minute(5))

	_, err := p.try(deploy, status.SetMaintenance{ID: own, Separate: true})
	equal(t, "field", fieldAtFault(err), "separate")
}

func TestWindowIDAllowsForWhatIsDue(t *testing.T) {
	p := newPortal(t, windowUntil(minute(5)), window(minute(10), minute(20)))
	announced := p.windowID(1)
	p.now = minute(10)
	equal(t, "a window that has just started", p.set(windowUntil(minute(20))), announced)

	p.now = minute(20)
	id := p.set(openWindow())
	equal(t, "after it has ended", id, p.windowID(0))
}
