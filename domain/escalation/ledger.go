package escalation

import (
	"math"
	"time"
)

// A ledger looks back 64 seconds from a principal's latest call, and lets anything older pass.
const (
	ledgerSlot  = 500 * time.Millisecond
	ledgerSlots = 128
)

// A ledger counts tokens by when they were spent, in whatever order it hears of them.
// It holds them to what a bucket promises: no stretch of time sees more than the burst
// and what the stretch earns. Stretches are rounded up to whole slots, in the caller's favour.
type ledger struct {
	newest int64               // the number of the latest slot
	spent  [ledgerSlots]uint16 // a ring; a count that would overflow stays as it is
}

// newLedger returns a ledger that takes over the tokens that a bucket lacks at an instant.
func newLedger(at instant, lacking int64) *ledger {
	l := &ledger{newest: slotOf(at)}
	*l.count(l.newest) = uint16(min(max(lacking, 0), math.MaxUint16))
	return l
}

func slotOf(at instant) int64 { return int64((at - longAgo) / ledgerSlot) }

func (l *ledger) count(slot int64) *uint16 { return &l.spent[slot&(ledgerSlots-1)] }

// reach slides the ring forward to a slot if need be, and reports whether it holds that slot.
func (l *ledger) reach(slot int64) bool {
	for i := range min(slot-l.newest, ledgerSlots) {
		*l.count(slot - i) = 0
	}
	l.newest = max(l.newest, slot)
	return l.newest-slot < ledgerSlots
}

// wait returns zero if there was a token to spend at an instant, or else the time to earn one.
func (l *ledger) wait(q quota, at instant) time.Duration {
	slot := slotOf(at)
	if !l.reach(slot) {
		return 0
	}
	earned := float64(ledgerSlot) / float64(q.token)
	// overdraft is the most that a run of slots, from one beside this one outwards, spent beyond what it earned.
	overdraft := func(direction, slots int64) (most float64) {
		var sum float64
		for i := range slots {
			sum += float64(*l.count(slot + direction*(i+1))) - earned
			if sum > most {
				most = sum
			}
		}
		return most
	}
	later := l.newest - slot
	owed := overdraft(-1, ledgerSlots-1-later) + float64(*l.count(slot)) + 1 - earned + overdraft(1, later)
	if owed > float64(q.capacity)/float64(q.token) {
		return q.token
	}
	return 0
}

func (l *ledger) add(at instant) {
	if slot := slotOf(at); l.reach(slot) && *l.count(slot) < math.MaxUint16 {
		*l.count(slot)++
	}
}
