package signature

import "github.com/statusportal/portal/domain/sigobserve"

// A call is one operation under way. The layer that the application called begins
// it and the layer that does the work ends it, so that it raises a single event.
type call struct {
	timer sigobserve.Timer
	event sigobserve.Event
}

// begin starts an operation on ids. Only one on a single identity has a principal.
func begin(observer sigobserve.Observer, op sigobserve.Op, role sigobserve.Role, ids ...Identity) call {
	c := call{timer: sigobserve.StartTimer(observer), event: sigobserve.Event{Op: op, Role: role}}
	if c.timer.Active() && len(ids) == 1 {
		c.event.Principal = ids[0].Principal()
	}
	return c
}

// end raises the event and returns err.
func (c *call) end(err error) error {
	c.event.Err = err
	c.timer.Stop(&c.event)
	return err
}
