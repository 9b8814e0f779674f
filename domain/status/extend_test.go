package status_test

import (
	"testing"

	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/domain/status"
)

func TestExtend(t *testing.T) {
	p := newPortal(t, pauseUntil("trading", minute(10)), windowUntil(minute(10)), pause("defi"))
	extendPause := status.Extend{Scope: "Trading", Until: minute(40)}
	extendWindow := status.Extend{WindowID: p.windowID(0), Until: minute(50)}

	equal(t, "triggers", p.do(bob, extendPause), triggers(status.PauseActivated))
	equal(t, "triggers", p.do(bob, extendWindow), triggers(status.MaintenanceEnabled))
	for _, idle := range []status.Extend{extendPause, extendWindow, {Scope: "trading", Until: minute(20)}, {Scope: "defi", Until: minute(20)}} {
		equal(t, "triggers of "+toJSON(t, idle), p.do(bob, idle), nil)
	}
	trading, _ := p.view().Pause("trading")
	equal(t, "end of the pause", *trading.ExpiresAt, minute(40))
	equal(t, "reason of the pause", trading.PublicReason, "Checking trading")
	equal(t, "end of the window", *p.view().MaintenanceWindow.EstimatedEndAt, minute(50))
}

func TestExtendNeverRevivesALock(t *testing.T) {
	p := newPortal(t, pauseUntil("trading", minute(10)))
	p.now = minute(10)
	_, err := p.try(alice, status.Extend{Scope: "trading", Until: minute(40)})
	equal(t, "code", fault.CodeOf(err), fault.Conflict)
}
