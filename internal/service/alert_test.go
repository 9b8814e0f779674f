package service

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/store"
	"github.com/statusportal/portal/internal/store/storetest"
)

func (f fixture) firing(name, component, severity string) IncomingAlert {
	labels := map[string]string{"alertname": name, "component": component, "severity": severity}
	return IncomingAlert{Fingerprint: name, Labels: labels, StartsAt: f.clock.now()}
}

func (f fixture) resolved(alert IncomingAlert) IncomingAlert {
	alert.Resolved, alert.EndsAt = true, f.clock.now()
	return alert
}

func (f fixture) receive(alerts ...IncomingAlert) AlertTally {
	f.t.Helper()
	sender := access.Caller{Actor: access.Actor{ID: "token-1", Name: "alertmanager", Role: access.Service}}
	tally, err := f.ReceiveAlerts(f.t.Context(), sender, alerts)
	if err != nil {
		f.t.Fatal(err)
	}
	return tally
}

func (f fixture) wantAPIImpact(want status.Impact) {
	f.t.Helper()
	if got := f.Situation().Public.Components["api"].Impact; got != want {
		f.t.Fatalf("the impact on api is %s, want %s", got, want)
	}
}

// wantNoNews checks that nothing is published while do runs.
func (f fixture) wantNoNews(what string, do func()) {
	f.t.Helper()
	before := f.Situation()
	if do(); f.Situation() != before {
		f.t.Errorf("%s was published, as revision %d after %d", what, f.Situation().Facts.Revision, before.Facts.Revision)
	}
}

func (f fixture) unmatched() (unmatched []status.Sighting) {
	f.t.Helper()
	sightings, err := f.FiringSightings(f.t.Context())
	if err != nil {
		f.t.Fatal(err)
	}
	for _, sighting := range sightings {
		if sighting.IsUnmatched() {
			unmatched = append(unmatched, sighting)
		}
	}
	return unmatched
}

func TestAlertsAreTrackedApartAcrossARestart(t *testing.T) {
	storetest.Each(t, func(t *testing.T, open storetest.Opener) {
		f := start(t, open(), new(clock))
		slow, down := f.firing("Slow", " API ", "warning"), f.firing("Down", "api", "Critical")
		slow.Annotations = map[string]string{"public_summary": "Slow, see password=hunter2", "summary": "for operators"}
		slow.StartsAt = slow.StartsAt.Add(123456789).In(time.FixedZone("", 7200))
		slow.Fingerprint = ""
		f.receive(slow, down)
		f.wantAPIImpact(status.MajorOutage)

		f = start(t, open(), f.clock)
		f.pass(time.Minute)
		f.wantNoNews("a repeat", func() { f.receive(down, slow) })
		f.receive(slow, f.resolved(down))
		f.wantAPIImpact(status.DegradedPerformance)
		if got := f.Situation().Public.Components["api"].Message; !strings.HasPrefix(got, "Slow, see") || strings.Contains(got, "hunter2") {
			t.Errorf("the public reads %q", got)
		}
		f.receive(f.resolved(slow))
		f.wantNoNews("a repeated resolve", func() { f.receive(f.resolved(slow)) })
		f.wantState(status.Operational)
		f.wantTriggers(status.SystemInit, status.AlertFiring, status.AlertResolved, status.AlertResolved)
	})
}

func TestAlertsThatComeOutOfOrder(t *testing.T) {
	storetest.Each(t, func(t *testing.T, open storetest.Opener) {
		f := start(t, open(), new(clock))
		first := f.firing("Down", "api", "error")
		f.pass(time.Minute)
		firstOver := f.resolved(first)
		f.wantNoNews("a resolve and then its firing", func() { f.receive(firstOver); f.receive(first) })

		f.pass(time.Minute)
		second := f.firing("Down", "api", "error")
		second.Annotations = map[string]string{"public_summary": "Down again."}
		f.receive(second)
		f.wantNoNews("an earlier firing, and its resolve", func() { f.receive(first); f.receive(firstOver) })
		f.wantAPIImpact(status.PartialOutage)

		f.receive(f.resolved(second))
		f.wantNoNews("late repeats", func() { f.receive(first, second) })
		f.pass(status.ResolveMemory)
		f.receive(second)
		f.wantAPIImpact(status.PartialOutage)
	})
}

func TestAlertsAndOperatorsLeaveEachOtherAlone(t *testing.T) {
	f := start(t, storetest.SQLite(t)(), new(clock))
	alert := f.firing("Slow", "api", "warning")
	f.do(Degrade{ComponentID: "api", Reason: "Half is down.", Impact: "partial_outage"})
	f.receive(alert)
	f.receive(f.resolved(alert))
	f.wantAPIImpact(status.PartialOutage)

	f.receive(f.firing("Slower", "api", "warning"))
	f.do(ClearDegradation{ComponentID: "api"})
	f.wantAPIImpact(status.DegradedPerformance)
}

func TestUnmatchedAlertsAreBoundedAndNotPublished(t *testing.T) {
	storetest.Each(t, func(t *testing.T, open storetest.Opener) {
		f := start(t, open(), new(clock))
		var flood []IncomingAlert
		for i := range store.MaxUnmatchedAlerts {
			flood = append(flood, f.firing(fmt.Sprint("Old", i), "", ""))
		}
		typo := f.firing("Typo\x00", "apl", "critical")
		typo.Labels["dsn"] = "postgres://app:hunter2@10.0.0.5/orders"
		f.wantNoNews("what matches nothing", func() {
			f.receive(flood...)
			f.clock.advance(time.Second)
			f.receive(typo)
		})
		got := f.unmatched()
		if len(got) != store.MaxUnmatchedAlerts || got[0].Disposition != status.UnknownComponent || got[1].Disposition != status.NoComponent {
			t.Fatalf("%d are kept, beginning with %+v", len(got), got[:2])
		}
		if labels := got[0].Labels.String(); !strings.Contains(labels, "component=apl") || strings.Contains(labels, "hunter2") {
			t.Errorf("the labels are %q", labels)
		}
		f.receive(f.resolved(typo))
		if got := f.unmatched(); len(got) != store.MaxUnmatchedAlerts-1 {
			t.Errorf("%d are left after a resolve", len(got))
		}
	})
}

func TestAlertStormFillsOnlyItsOwnComponent(t *testing.T) {
	f := start(t, storetest.SQLite(t)(), new(clock))
	var storm []IncomingAlert
	for i := range status.MaxComponentAlerts {
		storm = append(storm, f.firing(fmt.Sprint("Pod", i), "api", "warning"))
	}
	storm = append(storm, f.firing("Down", "api", "critical"), f.firing("Cold", "cache", "warning"))
	if got, want := f.receive(storm...), (AlertTally{Firing: status.MaxComponentAlerts + 1, Unmatched: 1}); got != want {
		t.Errorf("tally = %+v, want %+v", got, want)
	}
	f.wantAPIImpact(status.MajorOutage)
	f.wantNoNews("a repeat", func() { f.receive(storm...) })
	f.wantTriggers(status.SystemInit, status.AlertFiring)
}

func TestDismissedAlertIsBackIfItStillFires(t *testing.T) {
	storetest.Each(t, func(t *testing.T, open storetest.Opener) {
		f := start(t, open(), new(clock))
		alert, stray := f.firing("Down", "api", "critical"), f.firing("Stray", "", "")
		f.receive(alert, stray)
		if err := errors.Join(f.DismissAlert(t.Context(), admin("ada"), alert.id()), f.DismissAlert(t.Context(), admin("ada"), stray.id())); err != nil {
			t.Fatal(err)
		}
		f.wantState(status.Operational)
		if err := f.DismissAlert(t.Context(), admin("ada"), stray.id()); fault.CodeOf(err) != fault.NotFound {
			t.Errorf("dismissing again: %v", err)
		}
		f.receive(alert)
		f.wantTriggers(status.SystemInit, status.AlertFiring, status.AlertDismissed, status.AlertFiring)
	})
}

func TestOwnAlert(t *testing.T) {
	db := storetest.SQLite(t)()
	f := start(t, db, new(clock))
	set := func(component string, firing bool) {
		t.Helper()
		if err := f.SetOwnAlert(t.Context(), "signatures", component, firing); err != nil {
			t.Fatal(err)
		}
	}
	set("cache", true)
	set("cache", false)
	f.wantState(status.Operational)
	set("api", true)
	f.wantAPIImpact(status.DegradedPerformance)
	f.wantTriggers(status.SystemInit, status.AlertFiring, status.AlertResolved, status.AlertFiring)
	if err := f.SetOwnAlert(t.Context(), "other", "nothing", true); fault.CodeOf(err) != fault.Invalid {
		t.Errorf("on an unknown component: %v", err)
	}

	if err := db.Close(); err != nil {
		t.Fatal(err)
	}
	set("api", true)
	if err := f.SetOwnAlert(t.Context(), "signatures", "api", false); fault.CodeOf(err) != fault.Unavailable {
		t.Errorf("a change without the database: %v", err)
	}
}
