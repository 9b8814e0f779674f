package escalation

import (
	"sync"
	"sync/atomic"
	"time"
)

// An instant is the time since a clock's origin. It is one word, where a
// time.Time is three, so it can be swapped atomically.
type instant = time.Duration

// forever, about 73 years, caps instants and durations so that a sum of three cannot overflow.
const forever time.Duration = 1 << 61

// longAgo is before every instant.
const longAgo = -forever

// wallTolerance is how far the wall clock may move from the monotonic one unheeded.
// Within it, one time always converts to one instant.
const wallTolerance = 250 * time.Millisecond

// A clock tells instants, which never decrease.
type clock interface {
	now() instant
	timeOf(instant) time.Time
	instantOf(time.Time) instant
	// followWall keeps the two conversions true after the wall clock was set.
	followWall()
}

// systemClock reads only the monotonic clock, at half the cost of time.Now.
type systemClock struct {
	origin time.Time
	drift  atomic.Int64 // how far the wall clock has moved ahead of the monotonic one
}

func (c *systemClock) now() instant                  { return time.Since(c.origin) }
func (c *systemClock) timeOf(at instant) time.Time   { return c.wallOrigin().Add(at) }
func (c *systemClock) instantOf(t time.Time) instant { return between(c.wallOrigin(), t) }

func (c *systemClock) wallOrigin() time.Time {
	return c.origin.Round(0).Add(time.Duration(c.drift.Load()))
}

func (c *systemClock) followWall() {
	now := time.Now()
	drift := now.Round(0).Sub(c.origin) - now.Sub(c.origin)
	if (drift - time.Duration(c.drift.Load())).Abs() > wallTolerance {
		c.drift.Store(int64(drift))
	}
}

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

func (c *callerClock) instantOf(t time.Time) instant { return between(c.timeOf(0), t) }

func (*callerClock) followWall() {}

func between(origin, t time.Time) instant { return min(max(t.Sub(origin), longAgo), forever) }
