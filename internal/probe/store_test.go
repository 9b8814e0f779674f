package probe_test

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/statusportal/portal/internal/probe"
	"github.com/statusportal/portal/internal/store/storetest"
)

func TestTheStoreKeepsTheLatestBeats(t *testing.T) {
	storetest.Each(t, func(t *testing.T, open storetest.Opener) {
		noon := time.Date(2030, 1, 2, 12, 0, 0, 0, time.FixedZone("east", 3600))
		later := noon.Add(250 * time.Millisecond)
		var beats probe.Beats = open()
		for _, batch := range []map[string]time.Time{{"backup": noon, "export": later}, {"backup": later, "export": noon}} {
			if err := beats.SaveBeats(t.Context(), batch); err != nil {
				t.Fatal(err)
			}
		}
		got, err := open().LastBeats(t.Context())
		if diff := cmp.Diff(map[string]time.Time{"backup": later, "export": later}, got); err != nil || diff != "" {
			t.Error(diff, err)
		}
	})
}

func TestTheStoreKeepsTheLatestGraces(t *testing.T) {
	storetest.Each(t, func(t *testing.T, open storetest.Opener) {
		noon := time.Date(2030, 1, 2, 12, 0, 0, 0, time.UTC)
		later := noon.Add(time.Hour)
		var beats probe.Beats = open()
		for _, at := range []time.Time{noon, later, noon} {
			if err := beats.SaveGraces(t.Context(), map[string]time.Time{"backup": at}); err != nil {
				t.Fatal(err)
			}
		}
		got, err := open().LastGraces(t.Context())
		if diff := cmp.Diff(map[string]time.Time{"backup": later}, got); err != nil || diff != "" {
			t.Error(diff, err)
		}
	})
}
