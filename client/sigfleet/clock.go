package sigfleet

import (
	"sync/atomic"
	"time"
)

// A portalClock translates between this host's time and the portal's.
type portalClock struct{ anchor atomic.Pointer[anchor] }

// An anchor is one moment on both clocks. The local one is monotonic, so setting
// this host's clock changes nothing.
type anchor struct{ local, portal time.Time }

// newPortalClock takes the two clocks to agree until it learns otherwise.
func newPortalClock() *portalClock {
	c, now := new(portalClock), time.Now()
	c.anchor.Store(&anchor{local: now, portal: now.Round(0)})
	return c
}

func (c *portalClock) toPortal(t time.Time) time.Time {
	a := c.anchor.Load()
	return a.portal.Add(t.Sub(a.local))
}

func (c *portalClock) toLocal(t time.Time) time.Time {
	a := c.anchor.Load()
	return a.local.Add(t.Sub(a.portal))
}

// learn takes in a time that the portal read between asked and answered. It moves
// only as far as that proves it wrong, so that a slow answer does not pass for skew.
func (c *portalClock) learn(portalNow, asked, answered time.Time) {
	switch local := c.toLocal(portalNow); {
	case local.Before(asked):
		c.anchor.Store(&anchor{local: asked, portal: portalNow})
	case local.After(answered):
		c.anchor.Store(&anchor{local: answered, portal: portalNow})
	}
}
