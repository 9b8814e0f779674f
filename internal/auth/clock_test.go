package auth_test

import (
	"sync"
	"time"
)

// A clock moves only when told to, and notes the delays that it skips.
type clock struct {
	mu     sync.Mutex
	at     time.Time
	delays []time.Duration
}

func (c *clock) now() time.Time {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.at
}

func (c *clock) advance(d time.Duration) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.at = c.at.Add(d)
}

func (c *clock) after(d time.Duration) <-chan time.Time {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.delays = append(c.delays, d)
	return time.After(0)
}

func (c *clock) takeDelays() (delays []time.Duration) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delays, c.delays = c.delays, nil
	return delays
}
