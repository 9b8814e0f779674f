package retention_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/domain/uptime"
	"github.com/statusportal/portal/internal/config"
	"github.com/statusportal/portal/internal/retention"
	"github.com/statusportal/portal/internal/store"
)

// The year has fewer flaps than a real one could, and a limit to match.
func TestAYearOfFlappingProbesLeavesTheSizeLevel(t *testing.T) {
	const probes, flapsADay = 100, 2
	limits := config.Retention{AutomaticEntries: 200}
	catalog := &status.Catalog{}
	for i := range probes {
		id := fmt.Sprint("service", i)
		catalog.Components = append(catalog.Components, status.Component{ID: id, Label: id})
		catalog.Dependencies = append(catalog.Dependencies, status.Dependency{ID: id, Component: id})
	}

	var (
		file  = filepath.Join(t.TempDir(), "portal.db")
		facts status.Facts
		past  uptime.Ledger
		at    = now()
		flaps int
	)
	flap := func(tx *store.Tx, _ int) error {
		at, flaps = at.Add(day/flapsADay), flaps+1
		states := make(map[string]status.DependencyState)
		for _, dependency := range catalog.Dependencies[flaps/2%10*10:][:10] {
			states[dependency.ID] = []status.DependencyState{status.Unavailable, status.Healthy}[flaps%2]
		}
		outcome, err := status.Apply(catalog, facts, status.ObserveHealth{States: states}, access.System(), at)
		must(t, err)
		next := past
		for i, entry := range outcome.Entries {
			_, err := tx.AppendHistory(entry)
			must(t, err)
			next = next.Observe(outcome.Views[i], at, time.UTC)
		}
		must(t, tx.SaveFacts(facts, outcome.Facts))
		err = tx.SaveUptime(past, next, outcome.Facts.Revision)
		facts, past = outcome.Facts, next
		return err
	}
	sizeAfter := func(weeks int) int64 {
		db, err := store.OpenSQLite(file)
		must(t, err)
		must(t, db.Migrate(t.Context()))
		for range weeks {
			repeat(t, db, 7*flapsADay, flap)
			must(t, retention.Sweep(t.Context(), db, limits, at))
		}
		must(t, db.Close()) // This empties the log into the file.
		info, err := os.Stat(file)
		must(t, err)
		return info.Size()
	}

	empty, halfway, end := sizeAfter(0), sizeAfter(26), sizeAfter(26)
	if grown := halfway - empty; grown == 0 || end-halfway > grown/20 {
		t.Errorf("the file grew by %d bytes in half a year, and by %d in the other half", grown, end-halfway)
	}
}
