package archive

import (
	"testing"
	"time"

	"github.com/statusportal/portal/internal/snapshot"
	"github.com/statusportal/portal/views"
)

func TestTheCacheIsBoundedInBytes(t *testing.T) {
	page := snapshot.NewPage(new(views.Site), make([]byte, 100<<10))
	c := newCache(350 << 10)
	for _, id := range []string{"a", "b", "b", "c", "a", "d"} {
		c.put(address{id: id}, version{}, page)
	}
	for id, want := range map[string]bool{"a": true, "b": false, "c": true, "d": true} {
		if got := c.get(address{id: id}, version{}) != nil; got != want {
			t.Errorf("%s is held: %t, want %t", id, got, want)
		}
	}
}

func TestAMonthStartsOnItsFirstDayWhereMidnightIsSkipped(t *testing.T) {
	zone, err := time.LoadLocation("America/Asuncion")
	if err != nil {
		t.Fatal(err)
	}
	if got, want := startOf(2023, time.October, zone).Format(time.RFC3339), "2023-10-01T01:00:00-03:00"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
