package service

import (
	"reflect"
	"testing"
	"time"

	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/domain/uptime"
	"github.com/statusportal/portal/internal/store"
	"github.com/statusportal/portal/internal/store/storetest"
)

func TestAFollowerWaitsForNoWriter(t *testing.T) {
	storetest.Each(t, func(t *testing.T, open storetest.Opener) {
		writer := start(t, open(), new(clock))
		follower := start(t, open(), writer.clock)
		writer.do(Pause{Scope: "trading", Reason: "x"})

		err := open().Update(t.Context(), func(*store.Tx) error {
			follower.pass(time.Second)
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
		follower.wantState(status.Paused)
	})
}

func TestAReplicaThatLacksADependencyKeepsItsVerdictAndUptime(t *testing.T) {
	db := storetest.SQLite(t)
	newer := startWatched(t, db(), new(clock), "")
	newer.observe("orders-db", status.Unavailable)

	options := testOptions(db(), newer.clock)
	options.Setup.Catalog = &status.Catalog{Components: []status.Component{{ID: "cache", Label: "Cache"}}}
	older := fixture{Service: New(options), t: t, clock: newer.clock}
	older.SetOthers([]Setup{probedSetup()})
	newer.SetOthers([]Setup{options.Setup})
	older.pass(0)
	older.do(Pause{Scope: "defi", Reason: "x"})
	newer.pass(time.Hour)
	newer.wantSpent("api", uptime.MajorOutage, time.Hour)
	newer.wantTriggers(status.SystemInit, status.DependencyHealthChange, status.PauseActivated)

	// With the last replica that has it, the dependency goes.
	older.SetOthers(nil)
	older.pass(0)
	if health := older.Situation().Facts.Health; len(health) > 0 {
		t.Errorf("the verdicts are still %v", health)
	}
}

func TestEveryReplicaJoinsSetupsAlike(t *testing.T) {
	other := Setup{Zone: time.FixedZone("Etc/GMT-1", 3600), Catalog: &status.Catalog{
		Scopes: []status.Scope{{ID: "trading", Label: "Dealing", Impact: status.LowImpact}, {ID: "exports"}},
	}}
	one, another := join([]Setup{probedSetup(), other}), join([]Setup{other, probedSetup(), other})
	if !reflect.DeepEqual(one, another) {
		t.Errorf("one has %s, and another %s", one.Encode(), another.Encode())
	}
	if got, want := len(one.Catalog.Scopes), len(probedSetup().Catalog.Scopes)+1; got != want {
		t.Errorf("%d scopes, want %d", got, want)
	}
	if decoded, err := DecodeSetup(one.Encode()); err != nil || decoded.Encode() != one.Encode() {
		t.Errorf("decoding gives %+v, %v", decoded, err)
	}
}

func TestAVerdictThatIsAnothersToStoreIsWithdrawn(t *testing.T) {
	w := startWatched(t, storetest.SQLite(t)(), new(clock), "")
	w.options.Probes = func(dependency string) bool { return dependency == "redis" }
	w.ObserveHealth("orders-db", status.Slow)
	w.ObserveHealth("orders-db", status.Unavailable)
	if err := w.tick(t.Context()); err != nil {
		t.Fatal(err)
	}
	w.wantState(status.Degraded)

	w.observe("orders-db", status.Unavailable)
	w.wantState(status.Operational)
	w.wantTriggers(status.SystemInit)
}
