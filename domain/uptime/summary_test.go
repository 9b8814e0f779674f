package uptime_test

import (
	"math/rand/v2"
	"reflect"
	"strconv"
	"testing"
	"time"

	"github.com/statusportal/portal/domain/incident"
	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/domain/uptime"
)

func TestASummaryKeepsOnlyTheTimeUpFromTheOneBefore(t *testing.T) {
	withoutTimeUp := func(history uptime.History) uptime.History {
		history.Days[today] = new(*history.Days[today])
		history.Spent[uptime.Up], history.Days[today].Spent[uptime.Up] = 0, 0
		return history
	}
	var kept int
	for seed := range uint64(50) {
		random := rand.New(rand.NewPCG(seed, 0))
		// Midnight passes on the way.
		line, now := upSince(longAgo), noon.Add(12*time.Hour-10*time.Minute)
		var summary *uptime.Summary
		for range 100 {
			now = now.Add(time.Duration(random.IntN(25)) * time.Second)
			switch id := strconv.Itoa(random.IntN(2)); random.IntN(12) {
			case 0:
				line = line.then([]status.ComponentView{up, up, down, paused}[random.IntN(4)], now)
			case 1:
				line = line.withIncident(id, incident.Major, now.Add(-time.Minute), time.Duration(random.IntN(120))*time.Second)
			case 2:
				line.ledger = line.ledger.Restate(map[string][]*uptime.Stretch{id: nil}, now)
			}
			earlier := summary
			summary = line.ledger.Summarize(earlier, catalog, now, line.zone)
			got, want := summary.Components["api"], line.history(now)
			if lag := want.Spent[uptime.Up] - got.Spent[uptime.Up]; lag < 0 || lag >= time.Minute || !reflect.DeepEqual(withoutTimeUp(*got), withoutTimeUp(*want)) {
				t.Fatalf("seed %d at %v: spent %v, want %v", seed, now, got.Spent, want.Spent)
			}
			if earlier != nil && got == earlier.Components["api"] {
				kept++
			}
		}
	}
	if kept < 500 {
		t.Errorf("only %d of 5,000 histories were kept", kept)
	}
}
