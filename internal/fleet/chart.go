package fleet

import (
	"sync"
	"time"

	"github.com/statusportal/portal/domain/sigobserve"
)

const chartMinutes = 60

// A Tally counts operations by their outcome.
type Tally struct {
	OK, Error, Invalid, Throttled int
	// WouldRefuse counts those among them that went ahead in monitor, and would not have in enforce.
	WouldRefuse int
}

// A chart has a tally for each minute of the last hour.
type chart struct {
	mu   sync.Mutex
	ring [chartMinutes]struct {
		minute int64
		tally  Tally
	}
}

func minuteOf(at time.Time) int64 { return max(at.Unix()/60, 0) }

// update changes the tally of a time that is not in the future, unless a later hour has taken its place.
func (c *chart) update(at time.Time, change func(*Tally)) {
	minute := minuteOf(at)
	c.mu.Lock()
	defer c.mu.Unlock()
	slot := &c.ring[minute%chartMinutes]
	if slot.minute < minute {
		slot.minute, slot.tally = minute, Tally{}
	}
	if slot.minute == minute {
		change(&slot.tally)
	}
}

func (c *chart) count(at time.Time, outcome sigobserve.Outcome) {
	c.update(at, func(t *Tally) {
		switch outcome {
		case sigobserve.OutcomeOK:
			t.OK++
		case sigobserve.OutcomeError:
			t.Error++
		case sigobserve.OutcomeInvalid:
			t.Invalid++
		case sigobserve.OutcomeThrottled:
			t.Throttled++
		}
	})
}

func (c *chart) countWouldRefuse(at time.Time) { c.update(at, func(t *Tally) { t.WouldRefuse++ }) }

// lastHour returns a tally for each minute, the one that holds now last.
func (c *chart) lastHour(now time.Time) []Tally {
	c.mu.Lock()
	defer c.mu.Unlock()
	tallies := make([]Tally, chartMinutes)
	first := minuteOf(now) - chartMinutes + 1
	for i := range c.ring {
		if slot := &c.ring[i]; slot.minute >= first && slot.minute < first+chartMinutes {
			tallies[slot.minute-first] = slot.tally
		}
	}
	return tallies
}
