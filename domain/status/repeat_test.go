package status_test

import (
	"testing"
	"time"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/status"
)

func TestRepeatOfALock(t *testing.T) {
	var open time.Time
	type ask struct {
		by  access.Actor
		end time.Time
	}
	tests := []struct {
		name string
		asks []ask
		want time.Time
	}{
		{"its owner shortens it", []ask{{alice, minute(60)}, {alice, minute(10)}}, minute(10)},
		{"its owner gives it an end", []ask{{alice, open}, {alice, minute(10)}}, minute(10)},
		{"an omitted end means until lifted", []ask{{alice, minute(60)}, {bob, open}}, open},
		{"another lengthens it", []ask{{alice, minute(10)}, {bob, minute(60)}}, minute(60)},
		{"another never shortens it", []ask{{alice, minute(60)}, {deploy, minute(10)}, {deploy, minute(5)}}, minute(60)},
		{"another never gives it an end", []ask{{alice, open}, {deploy, minute(10)}}, open},
		{"another takes back only their own", []ask{{alice, minute(30)}, {bob, minute(60)}, {bob, minute(5)}}, minute(30)},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			paused, maintained := newPortal(t), newPortal(t)
			for _, ask := range tt.asks {
				equal(t, "triggers", paused.do(ask.by, pauseUntil("trading", ask.end)), triggers(status.PauseActivated))
				equal(t, "triggers", maintained.do(ask.by, windowUntil(ask.end)), triggers(status.MaintenanceEnabled))
				equal(t, "states", []status.State{paused.history[0].To, maintained.history[0].To}, []status.State{"paused", "maintenance"})
			}
			pauses, windows := paused.view().PausedScopes, maintained.view().MaintenanceWindows
			equal(t, "number of locks", len(pauses)+len(windows), 2)
			equal(t, "end of the pause", valueOf(pauses[0].ExpiresAt), tt.want)
			equal(t, "end of the window", valueOf(windows[0].EstimatedEndAt), tt.want)
		})
	}
}

func TestRepeatKeepsOmittedFields(t *testing.T) {
	p := newPortal(t, status.SetMaintenance{Reason: text("Upgrading"), AffectedScopes: []string{"Defi", "defi"}})
	want := *p.view().MaintenanceWindow
	p.now = minute(5)
	p.do(bob, status.SetMaintenance{Reason: text("Nearly done")})
	want.PublicMessage, want.AffectedScopes = "Nearly done", []string{"defi"}
	equal(t, "window", *p.view().MaintenanceWindow, want)
}

func TestRepeatUpdatesTheWindowThatThePublicSees(t *testing.T) {
	p := newPortal(t, window(minute(10), time.Time{}), openWindow())
	p.now = minute(20)
	p.do(alice, status.SetMaintenance{Reason: text("Nearly done")})
	equal(t, "message", p.view().MaintenanceWindow.PublicMessage, "Nearly done")
}

func TestRepeatOfADegradationKeepsItsImpact(t *testing.T) {
	p := newPortal(t, status.DeclareDegradation{Component: "api", Impact: " Partial_Outage"}, degrade("api"))
	equal(t, "impact", p.view().Components["api"].Impact, status.PartialOutage)
	equal(t, "message", p.view().Components["api"].Message, "Slow api")
}
