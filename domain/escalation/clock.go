package escalation

import (
	"sync"
	"time"
)

// An instant is the time since a clock's origin. It is one word, where a
// time.Time is three, so it can be swapped atomically.
type instant = time.Duration

// forever, about 73 years, caps instants and durations so that a sum of three cannot overflow.
const forever time.Duration = 1 << 61

// A clock tells instants, which never decrease.
type clock interface {
	now() instant
	timeOf(instant) time.Time
}

// systemClock reads only the monotonic clock, at half the cost of time.Now.
type systemClock struct{ origin time.Time }

func (c *systemClock) now() instant                { return time.Since(c.origin) }
func (c *systemClock) timeOf(at instant) time.Time { return c.origin.Add(at) }

// callerClock takes its origin from its first use, since a replay does not know
// the time until it has read an event.
type callerClock struct {
	read func() time.Time

	mu      sync.Mutex
	started bool
	origin  time.Time
	latest  instant
}

func (c *callerClock) now() instant {
	t := c.read()
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.started {
		c.started, c.origin = true, t
	}
	c.latest = min(max(c.latest, t.Sub(c.origin)), forever)
	return c.latest
}

func (c *callerClock) timeOf(at instant) time.Time {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.origin.Add(at)
}
