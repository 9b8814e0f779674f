package escalation

import (
	"math/bits"
	"sync/atomic"
)

const (
	groupSlots = 7
	// onePassed is the unit of the last byte of a group's tags.
	onePassed = 1 << (8 * groupSlots)
	// eachSlot has a one in the byte of each slot.
	eachSlot = (onePassed - 1) / 0xff
)

// A group is one cache line of a [table]. Its tags pick a record out without a look at
// the others, each of which would cost a cache miss and a mispredicted branch.
type group struct {
	// tags has a byte for each slot. The last byte counts the records that found the
	// group full and went on, so a search knows when to stop and a removal leaves no tombstone.
	tags  atomic.Uint64
	slots [groupSlots]atomic.Pointer[record]
}

// matching returns a bit for each slot that has the tag. It may add some after the first.
func matching(tags, tag uint64) uint64 {
	zeroed := tags ^ tag*eachSlot
	return (zeroed - eachSlot) &^ zeroed & (0x80 * eachSlot)
}

func firstSlot(found uint64) int { return bits.TrailingZeros64(found) / 8 }

// put reports whether there was room for r.
func (g *group) put(r *record) bool {
	empty := matching(g.tags.Load(), 0)
	if empty == 0 {
		return false
	}
	slot := firstSlot(empty)
	g.slots[slot].Store(r)
	g.tags.Or(tagOf(r.hash) << (8 * slot))
	return true
}

// remove reports whether r was here.
func (g *group) remove(r *record) bool {
	for slot := range groupSlots {
		if g.slots[slot].CompareAndSwap(r, nil) {
			g.tags.And(^(0xff << (8 * slot)))
			return true
		}
	}
	return false
}

// countPassed leaves a count alone once it is at its limit, which only lengthens searches.
func (g *group) countPassed(n int64) {
	if g.tags.Load()/onePassed < 0xff {
		g.tags.Add(uint64(n * onePassed)) //nolint:gosec // A negative n wraps around to subtract.
	}
}
