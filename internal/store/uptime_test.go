package store_test

import (
	"fmt"
	"reflect"
	"testing"
	"time"

	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/domain/uptime"
	"github.com/statusportal/portal/internal/store"
	"github.com/statusportal/portal/internal/store/storetest"
)

var (
	// uptimeStart has nanoseconds, which PostgreSQL would round.
	uptimeStart = time.Date(2027, time.January, 1, 12, 0, 0, 123_456_789, time.UTC)

	shownUp   = status.ComponentView{State: status.Operational, Impact: status.NoImpact}
	shownDown = status.ComponentView{State: status.Degraded, Impact: status.MajorOutage, Problem: "Down: 支付 'API'."}
)

// viewOfMany shows a number of components alike.
func viewOfMany(count int, shown status.ComponentView) *status.PublicView {
	view := &status.PublicView{Components: map[string]status.ComponentView{}}
	for i := range count {
		view.Components[fmt.Sprint("service-", i)] = shown
	}
	return view
}

func saveUptime(tb testing.TB, db *store.Store, before, after uptime.Ledger) uptime.Ledger {
	tb.Helper()
	if err := db.Update(tb.Context(), func(tx *store.Tx) error { return tx.SaveUptime(before, after, 1) }); err != nil {
		tb.Fatal(err)
	}
	return after
}

func loadUptime(tb testing.TB, db *store.Store) (ledger uptime.Ledger) {
	tb.Helper()
	err := db.View(tb.Context(), func(tx *store.Tx) (err error) {
		ledger, err = tx.Uptime()
		return err
	})
	if err != nil {
		tb.Fatal(err)
	}
	return ledger
}

func wantStoredUptime(t *testing.T, db *store.Store, want uptime.Ledger) {
	t.Helper()
	got := loadUptime(t, db)
	if len(got.Records) != len(want.Records) {
		t.Fatalf("%d records are stored, want %d", len(got.Records), len(want.Records))
	}
	for id, record := range want.Records {
		if !reflect.DeepEqual(got.Records[id], record) {
			t.Fatalf("%s is stored as\n%+v, want\n%+v", id, got.Records[id], record)
		}
	}
}

func TestUptimeSurvivesARestart(t *testing.T) {
	storetest.Each(t, func(t *testing.T, open storetest.Opener) {
		db := open()
		ledger := loadUptime(t, db)
		for i, shown := range []status.ComponentView{
			shownUp,
			shownDown,
			{State: status.Degraded, Impact: status.PartialOutage, Problem: "Partly down."},
			{State: status.Degraded, Impact: status.DegradedPerformance, Problem: "Slow."},
			{State: status.Maintenance, Message: "Upgrading."},
			{State: status.Paused, Message: "Checking."},
			{State: status.Paused, Message: "Checking.", Impact: status.MajorOutage, Problem: "Down."},
			shownUp,
		} {
			at := uptimeStart.Add(time.Duration(i*i) * 61 * time.Minute)
			ledger = saveUptime(t, db, ledger, ledger.Observe(viewOfMany(2, shown), at, time.UTC))
			wantStoredUptime(t, db, ledger)
		}
		wantStoredUptime(t, open(), ledger)
	})
}

func TestUptimeWritesOnlyWhatDiffers(t *testing.T) {
	storetest.Each(t, func(t *testing.T, open storetest.Opener) {
		db := open()
		later := uptimeStart.AddDate(0, 0, 10)
		before := uptime.Ledger{}.
			Observe(viewOfMany(3, shownDown), uptimeStart, time.UTC).
			Observe(viewOfMany(3, shownUp), later, time.UTC)
		after := before.
			Interrupt([]string{"service-1"}, later, time.UTC).
			Observe(viewOfMany(3, shownUp), later.Add(time.Hour), time.UTC)

		// The database is empty, so it ends up with just what was written.
		saveUptime(t, db, before, after)
		changed := *after.Records["service-1"]
		changed.Days = changed.Days[10:]
		wantStoredUptime(t, db, uptime.Ledger{Records: map[string]*uptime.Record{"service-1": &changed}})
	})
}

func TestUptimeRowsLevelOffOverAYearOfFlapping(t *testing.T) {
	storetest.Each(t, func(t *testing.T, open storetest.Opener) {
		const components = 2
		db := open()
		var stored, ledger uptime.Ledger
		for hour := range 365 * 24 {
			at := uptimeStart.Add(time.Duration(hour) * time.Hour)
			ledger = ledger.
				Observe(viewOfMany(components, shownDown), at, time.UTC).
				Observe(viewOfMany(components, shownUp), at.Add(time.Minute), time.UTC)
			if hour%60 == 0 {
				stored = saveUptime(t, db, stored, ledger)
			}
			if days := hour / 24; hour%(30*24) == 0 {
				// Loading reads every row, and makes a day of each.
				rows := 0
				for _, record := range loadUptime(t, db).Records {
					rows += len(record.Days)
				}
				if want := components * min(days+1, uptime.Window); rows != want {
					t.Fatalf("after %d days there are %d rows of days, want %d", days, rows, want)
				}
			}
		}
		wantStoredUptime(t, db, stored)
	})
}

func TestUptimeOfRemovedComponentsLeavesNoRows(t *testing.T) {
	storetest.Each(t, func(t *testing.T, open storetest.Opener) {
		// More rows than one statement takes.
		const components = 12
		db := open()
		left := uptimeStart.AddDate(0, 0, uptime.Window)
		ledger := saveUptime(t, db, uptime.Ledger{}, uptime.Ledger{}.
			Observe(viewOfMany(components, shownDown), uptimeStart, time.UTC).
			Observe(&status.PublicView{}, left, time.UTC))
		wantStoredUptime(t, db, ledger)

		expired := left.AddDate(0, 0, uptime.Window)
		ledger = saveUptime(t, db, ledger, ledger.Observe(&status.PublicView{}, expired, time.UTC))
		wantStoredUptime(t, db, uptime.Ledger{})

		// Days that were left behind would turn up in a component of the same id.
		ledger = saveUptime(t, db, ledger, ledger.Observe(viewOfMany(components, shownUp), expired, time.UTC))
		wantStoredUptime(t, db, ledger)
	})
}

// BenchmarkUptime has the most rows that 500 components can: trouble on each of 90 days.
func BenchmarkUptime(b *testing.B) {
	db := storetest.SQLite(b)()
	view, at := viewOfMany(500, shownUp), uptimeStart.AddDate(0, 0, uptime.Window)
	ledger := saveUptime(b, db, uptime.Ledger{}, uptime.Ledger{}.
		Observe(viewOfMany(500, shownDown), uptimeStart, time.UTC).
		Observe(view, at, time.UTC))

	b.Run("load", func(b *testing.B) {
		for b.Loop() {
			loadUptime(b, db)
		}
	})
	b.Run("read another's change", func(b *testing.B) {
		changed := viewOfMany(500, shownUp)
		changed.Components["service-1"] = shownDown
		known := ledger
		ledger = known.Observe(changed, at, time.UTC)
		err := db.Update(b.Context(), func(tx *store.Tx) error { return tx.SaveUptime(known, ledger, 2) })
		for err == nil && b.Loop() {
			err = db.View(b.Context(), func(tx *store.Tx) error {
				_, err := tx.UptimeSince(known, 1)
				return err
			})
		}
		if err != nil {
			b.Fatal(err)
		}
	})
	b.Run("observe and save one change", func(b *testing.B) {
		shown, next := shownDown, shownUp
		for b.Loop() {
			view.Components["service-0"], at = shown, at.Add(time.Second)
			ledger = saveUptime(b, db, ledger, ledger.Observe(view, at, time.UTC))
			shown, next = next, shown
		}
	})
}
