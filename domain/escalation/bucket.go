package escalation

import (
	"math"
	"sync/atomic"
	"time"
)

// A quota is a rate and a burst, both expressed as time.
type quota struct {
	token    time.Duration // to earn one token
	capacity time.Duration // to fill an empty bucket
}

// newQuota returns a quota whose bucket holds at least one token.
func newQuota(rate, burst float64) quota {
	token := math.Floor(min(max(float64(time.Second)/rate, 1), float64(forever)))
	return quota{
		token:    time.Duration(token),
		capacity: time.Duration(min(token*max(burst, 1), float64(forever))),
	}
}

// A bucket is a token bucket kept as the instant at which it is full again (the
// generic cell rate algorithm), so spending a token is one compare-and-swap.
type bucket struct{ word atomic.Int64 }

// closed marks a bucket that yields no token until it is filled.
const closed = 2*forever + 1

func (b *bucket) fullAt() instant  { return instant(b.word.Load()) }
func (b *bucket) fill(now instant) { b.word.Store(int64(now)) }
func (b *bucket) close()           { b.word.Store(int64(closed)) }

// take spends a token and returns zero, or returns how long it is until there is one.
func (b *bucket) take(q quota, now instant) time.Duration {
	for {
		fullAt := b.fullAt()
		next := max(fullAt, now) + q.token
		if wait := next - now - q.capacity; wait > 0 {
			return wait
		}
		if b.word.CompareAndSwap(int64(fullAt), int64(next)) {
			return 0
		}
	}
}
