package escalation

import (
	"hash/maphash"
	"sync/atomic"
)

const (
	// Shards grow one by one, so that no insertion moves more than a sliver of the records.
	shardBits = 10
	minSlots  = 8
)

// A table is a hash table of records, with one writer at a time and readers that
// take no lock. A reader that races a removal may miss a record that is there, so
// only a miss under the writer's lock is final. In return a record costs about two
// words, where sync.Map's nodes would nearly double its size.
type table struct {
	seed   maphash.Seed // random, as callers pick the keys
	shards [1 << shardBits]atomic.Pointer[slots]
	counts [1 << shardBits]int
}

// slots is probed linearly. Its length is a power of two, and it is at most half full.
type slots []atomic.Pointer[record]

func (t *table) hash(principal string) uint32 {
	return uint32(maphash.String(t.seed, principal) >> 32)
}

func shardOf(hash uint32) uint32 { return hash >> (32 - shardBits) }

// find returns the principal's record, or nil.
func (t *table) find(principal string) *record {
	hash := t.hash(principal)
	s := t.shards[shardOf(hash)].Load()
	if s == nil {
		return nil
	}
	for i := range *s {
		r := s.at(int(hash) + i).Load()
		if r == nil || r.hash == hash && r.principal == principal {
			return r
		}
	}
	return nil
}

// insert adds a record whose principal is not in the table.
func (t *table) insert(r *record) {
	r.hash = t.hash(r.principal)
	shard := shardOf(r.hash)
	t.counts[shard]++
	s := t.shards[shard].Load()
	if s == nil {
		s = new(make(slots, minSlots))
	} else if 2*t.counts[shard] > len(*s) {
		s = new(s.doubled())
	}
	s.put(r)
	t.shards[shard].Store(s)
}

// remove takes out a record that is in the table.
func (t *table) remove(r *record) {
	shard := shardOf(r.hash)
	t.counts[shard]--
	s := *t.shards[shard].Load()
	gap := int(r.hash)
	for s.at(gap).Load() != r {
		gap++
	}
	// Records that probed past the gap move back into it, so no tombstones pile up.
	for i := gap + 1; s.at(i).Load() != nil; i++ {
		next := s.at(i).Load()
		if probed := (i - int(next.hash)) & (len(s) - 1); probed >= i-gap {
			s.at(gap).Store(next)
			gap = i
		}
	}
	s.at(gap).Store(nil)
}

// at returns slot i, wrapping around.
func (s slots) at(i int) *atomic.Pointer[record] { return &s[i&(len(s)-1)] }

func (s slots) put(r *record) {
	i := int(r.hash)
	for s.at(i).Load() != nil {
		i++
	}
	s.at(i).Store(r)
}

func (s slots) doubled() slots {
	larger := make(slots, 2*len(s))
	for i := range s {
		if r := s[i].Load(); r != nil {
			larger.put(r)
		}
	}
	return larger
}
