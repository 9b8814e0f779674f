package status_test

import (
	"strings"
	"testing"
	"time"

	"github.com/statusportal/portal/domain/status"
)

func TestComponentStates(t *testing.T) {
	const up, slow, paused, work = status.Operational, status.Degraded, status.Paused, status.Maintenance
	defiWindow := status.SetMaintenance{AffectedScopes: []string{"defi"}}
	ids := []string{"api", "trading", "defi", "background_workers"}
	tests := []struct {
		name  string
		setup changes
		want  []status.State
	}{
		{"backing off", changes{degrade("api")}, []status.State{slow, up, up, up}},
		{"low-impact pause", changes{degrade("defi"), pause("defi")}, []status.State{up, up, paused, up}},
		{"high-impact pause", changes{pause("trading")}, []status.State{up, paused, up, up}},
		{"all paused", changes{pause("all")}, []status.State{paused, paused, paused, paused}},
		{"window", changes{pause("trading"), openWindow()}, []status.State{work, work, work, work}},
		{"window of one scope", changes{pause("trading"), defiWindow}, []status.State{up, paused, work, work}},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			components := newPortal(t, tt.setup...).view().Components
			for i, id := range ids {
				equal(t, id, components[id].State, tt.want[i])
			}
		})
	}
}

func TestEstimatedRecoveryOnlyInforms(t *testing.T) {
	p := newPortal(t, status.DeclareDegradation{Component: "api", EstimatedRecoveryAt: minute(5)},
		status.DeclareDegradation{Component: "cache", EstimatedRecoveryAt: minute(-5)})
	equal(t, "estimate", p.view().Components["api"].EstimatedRecoveryAt, minute(5))
	equal(t, "past estimate", p.view().Components["cache"].EstimatedRecoveryAt, time.Time{})

	p.now = minute(5)
	equal(t, "triggers", p.do(alice, status.Advance{}), nil)
	equal(t, "state", p.view().Components["api"].State, status.Degraded)
	equal(t, "estimate once passed", p.view().Components["api"].EstimatedRecoveryAt, time.Time{})
}

func TestComponentIsUpdatedOnlyByItsOwnChanges(t *testing.T) {
	p := newPortal(t, pauseUntil("trading", minute(3)))
	p.now = minute(7)
	p.do(alice, degrade("cache"))
	for id, want := range map[string]time.Time{"api": epoch, "trading": minute(3), "cache": minute(7)} {
		equal(t, id, p.view().Components[id].UpdatedAt, want)
	}
}

func TestComponentRepeatsOnlyTheStartOfALongReason(t *testing.T) {
	p := newPortal(t, status.PauseScope{Scope: "all", Reason: text(strings.Repeat("é ", 500))})
	equal(t, "message", p.view().Components["api"].Message, strings.Repeat("é ", 140)+"…")
}
