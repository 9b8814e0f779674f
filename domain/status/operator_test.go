package status_test

import (
	"strings"
	"testing"

	"github.com/statusportal/portal/domain/status"
)

func TestOperatorViewShowsHiddenCauses(t *testing.T) {
	p := newPortal(t, pauseUntil("trading", minute(5)), degrade("api"), openWindow())
	view := p.situation().Operator("")
	equal(t, "sources", view.RawStateSources, status.StateSources{
		MaintenanceOverrideActive: true, ActivePauseScopes: []string{"trading"}, ManualDegradedComponents: []string{"api"},
		ReadinessStatus: "ready", DependencyStatus: "healthy", BackgroundWorkerMode: "deferred",
	})
	equal(t, "pauses", view.ActivePauses, []status.ActivePause{{
		Scope: "trading", Reason: "Checking trading", ActivatedBy: alice.Name, ActivatedByRole: "ADMIN",
		ActivatedAt: epoch, ExpiresAt: new(minute(5)), Environment: "production",
	}})
}

func TestNoteIsForOperatorsOnly(t *testing.T) {
	p := newPortal(t, pause("trading"))
	p.do(bob, status.ResumeScope{Scope: "trading", Note: text("False alarm")})
	history := p.situation().Operator("").StateHistory
	equal(t, "newest entry", history[0], status.EntryView{
		FromState: "paused", ToState: "operational", Trigger: "pause_resumed", ChangedAt: epoch,
		ActorID: bob.ID, ActorName: bob.Name, PublicSummary: "Trading resumed.", OperatorNote: "False alarm",
	})
	equal(t, "summary of the pause", history[1].PublicSummary, "Trading paused: Checking trading")
	equal(t, "the public sees the note", strings.Contains(toJSON(t, p.view()), "False alarm"), false)
}

func TestOperatorViewHasNoNullList(t *testing.T) {
	encoded := toJSON(t, newPortal(t).situation().Operator(""))
	equal(t, "null fields", nullField.FindAllString(encoded, -1), []string{`"retryAfterSeconds":null`, `"maintenanceWindow":null`})
}

func TestBackgroundPath(t *testing.T) {
	tests := []struct {
		change     status.Change
		mode       status.WorkerMode
		deferred   []string
		multiplier int
	}{
		{status.Advance{}, "processing", []string{}, 1},
		{pause("defi"), "throttled", []string{"defi"}, 2},
		{pause("trading"), "processing", []string{"trading"}, 1},
		{pause("all"), "deferred", []string{"all"}, 1},
		{openWindow(), "deferred", []string{"all"}, 1},
	}
	for _, tt := range tests {
		equal(t, toJSON(t, tt.change), newPortal(t, tt.change).situation().Operator("").BackgroundPath,
			status.BackgroundPath{Mode: tt.mode, DeferredScopes: tt.deferred, ActiveBackoffMultiplier: tt.multiplier})
	}
}

func TestOverallHealth(t *testing.T) {
	tests := []struct{ critical, optional, want status.DependencyState }{
		{"healthy", "disabled", "healthy"},
		{"degraded", "healthy", "degraded"},
		{"healthy", "unavailable", "degraded"},
		{"unavailable", "degraded", "unavailable"},
		{"misconfigured", "healthy", "degraded"},
	}
	for _, tt := range tests {
		situation := status.Situation{
			Catalog: &status.Catalog{Dependencies: []status.Dependency{{ID: "a", Criticality: "critical"}, {ID: "b", Criticality: "optional"}}},
			Facts:   status.Facts{Health: map[string]status.DependencyState{"a": tt.critical, "b": tt.optional}},
		}
		got := situation.Health()
		equal(t, string(tt.critical+" and "+tt.optional), got, tt.want)
	}
}

func TestWindowBehindTellsWhoMadeIt(t *testing.T) {
	p := newPortal(t, window(minute(10), minute(20)))
	p.do(bob, openWindow())
	equal(t, "maker", p.situation().WindowBehind(*p.view().MaintenanceWindow).CreatedBy, bob)
}
