package status_test

import (
	"testing"
	"time"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/status"
)

func TestRefusedChanges(t *testing.T) {
	tests := []struct {
		name   string
		change status.Change
		field  string
	}{
		{"pause of an unknown scope", pause("tradng"), "scope"},
		{"pause that ends now", pauseUntil("trading", epoch), "expiresAt"},
		{"resumption of an unknown scope", status.ResumeScope{Scope: "tradng"}, "scope"},
		{"window that ends now", window(minute(-5), epoch), "estimatedEndAt"},
		{"window that ends before its start", window(minute(5), minute(4)), "estimatedEndAt"},
		{"window that ends at its start", window(minute(5), minute(5)), "estimatedEndAt"},
		{"window of an unknown scope", status.SetMaintenance{AffectedScopes: []string{"defi", "x"}}, "affectedScopes"},
		{"edit of an unknown window", status.SetMaintenance{ID: "x"}, "id"},
		{"degradation of an unknown component", degrade("x"), "componentId"},
		{"degradation without impact", status.DeclareDegradation{Component: "api", Impact: status.NoImpact}, "impact"},
		{"clearing of an unknown component", status.ClearDegradation{Component: "x"}, "componentId"},
		{"extension without a time", status.Extend{Scope: "trading"}, "until"},
		{"extension until now", status.Extend{Scope: "trading", Until: epoch}, "until"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			_, err := newPortal(t).try(alice, tt.change)
			equal(t, "field at fault", fieldAtFault(err), tt.field)
		})
	}
}

func TestChangesThatStoreNothing(t *testing.T) {
	setup := changes{pauseUntil("trading", minute(5)), windowUntil(minute(5)), degrade("api")}
	p := newPortal(t, setup...)
	p.now = minute(1)
	before := toJSON(t, p.facts)
	for _, change := range append(setup,
		status.ResumeScope{Scope: "payments"}, status.ResumeScope{Scope: "all"}, status.ClearMaintenance{ID: "x"},
		status.ClearDegradation{Component: "cache"}, status.Advance{}, status.Reconcile{}, status.Recover{},
	) {
		equal(t, "triggers of "+toJSON(t, change), p.do(alice, change), nil)
		equal(t, "facts", toJSON(t, p.facts), before)
	}
}

func TestStartsAndEndsFallExactlyOnTheirTime(t *testing.T) {
	p := newPortal(t, pauseUntil("trading", minute(1)), window(minute(2), minute(3)))
	for _, step := range []struct {
		at       time.Time
		from, to status.State
		trigger  status.Trigger
	}{
		{minute(1), status.Paused, status.Operational, "pause_expired"},
		{minute(2), status.Operational, status.Maintenance, "maintenance_enabled"},
		{minute(3), status.Maintenance, status.Operational, "maintenance_expired"},
	} {
		equal(t, "next due", p.facts.NextDue(), step.at)
		p.now = step.at.Add(-time.Nanosecond)
		equal(t, "state just before", p.view().State, step.from)
		equal(t, "triggers just before", p.do(alice, status.Advance{}), nil)
		p.now = step.at
		equal(t, "state", p.view().State, step.to)
		equal(t, "triggers", p.do(alice, status.Advance{}), triggers(step.trigger))
	}
	equal(t, "next due", p.facts.NextDue(), time.Time{})
}

func TestHistoryHasWhatWasMissedAtItsOwnTime(t *testing.T) {
	p := newPortal(t, window(minute(2), minute(4)), pauseUntil("trading", minute(3)))
	p.now = minute(60)
	p.do(bob, degrade("api"))
	p.do(bob, status.ClearDegradation{Component: "api"})
	p.do(bob, pause("defi"))
	p.do(bob, status.ResumeScope{Scope: "defi"})

	type step struct {
		At      time.Time
		To      status.State
		Trigger status.Trigger
		Actor   access.Actor
	}
	var got []step
	for _, entry := range p.history {
		got = append(got, step{entry.At, entry.To, entry.Trigger, entry.Actor})
	}
	equal(t, "history", got, []step{
		{minute(60), status.Operational, "pause_resumed", bob},
		{minute(60), status.Degraded, "pause_activated", bob},
		{minute(60), status.Operational, "degradation_cleared", bob},
		{minute(60), status.Degraded, "degradation_declared", bob},
		{minute(4), status.Operational, "maintenance_expired", access.System()},
		{minute(3), status.Maintenance, "pause_expired", access.System()},
		{minute(2), status.Maintenance, "maintenance_enabled", access.System()},
		{epoch, status.Paused, "pause_activated", alice},
		{epoch, status.Operational, "maintenance_scheduled", alice},
		{epoch, status.Operational, "system_init", access.System()},
	})
}
