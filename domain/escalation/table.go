package escalation

import (
	"hash/maphash"
	"sync/atomic"
)

const (
	// Shards grow one by one, so that no insertion moves more than a sliver of the
	// records. They are few enough to stay in the processor's first cache.
	shardBits = 7
	// groupLoad is the most records that the groups of a shard hold on average.
	groupLoad = 5
)

// A table is a hash table of records, with one writer at a time and readers that
// take no lock. A reader that races the writer may miss a record that is there, so
// only a miss under the writer's lock is final. In return a record costs about two
// words, where sync.Map's nodes would nearly double its size.
type table struct {
	seed   maphash.Seed // random, as callers pick the keys
	shards [1 << shardBits]atomic.Pointer[groups]
	counts [1 << shardBits]int
}

// groups is probed linearly. Its length is a power of two.
type groups []group

// hash is read in three parts: from the top a shard, then a tag, then a group.
func (t *table) hash(principal string) uint32 {
	return uint32(maphash.String(t.seed, principal) >> 32)
}

func shardOf(hash uint32) uint32 { return hash >> (32 - shardBits) }

// tagOf is never zero, which marks an empty slot.
func tagOf(hash uint32) uint64 { return uint64(hash>>(32-shardBits-7))&0x7f | 0x80 }

// find returns the principal's record, or nil.
func (t *table) find(principal string) *record { return t.findHashed(principal, t.hash(principal)) }

func (t *table) findHashed(principal string, hash uint32) *record {
	s := t.shards[shardOf(hash)].Load()
	if s == nil {
		return nil
	}
	all, tag := *s, tagOf(hash)
	for i := range all {
		g := all.at(int(hash) + i)
		tags := g.tags.Load()
		for found := matching(tags, tag); found != 0; found &= found - 1 {
			if r := g.slots[firstSlot(found)].Load(); r != nil && r.principal == principal {
				return r
			}
		}
		if tags < onePassed {
			break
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
		s = new(make(groups, 1))
	} else if t.counts[shard] > groupLoad*len(*s) {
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
	for i := int(r.hash); !s.at(i).remove(r); i++ {
		s.at(i).countPassed(-1)
	}
}

// at returns group i, wrapping around.
func (s groups) at(i int) *group { return &s[i&(len(s)-1)] }

func (s groups) put(r *record) {
	for i := int(r.hash); !s.at(i).put(r); i++ {
		s.at(i).countPassed(1)
	}
}

func (s groups) doubled() groups {
	larger := make(groups, 2*len(s))
	for i := range s {
		for slot := range groupSlots {
			if r := s[i].slots[slot].Load(); r != nil {
				larger.put(r)
			}
		}
	}
	return larger
}
