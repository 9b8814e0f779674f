package sigobserve

import "time"

// epoch is a fixed origin on the monotonic clock. An offset from it is a third of
// the size of a time.Time, which lets a Timer stay in registers.
var epoch = time.Now()

// A Timer times one operation and raises its event, without allocating. The zero
// Timer does nothing.
type Timer struct {
	observer Observer
	start    time.Duration // since epoch
}

// StartTimer starts to time an operation. With a nil observer it reads no clock.
func StartTimer(observer Observer) Timer {
	if observer == nil {
		return Timer{}
	}
	return Timer{observer: observer, start: time.Since(epoch)}
}

// Active reports whether anything is attached, so that a caller can skip work
// that only the event needs, such as hashing an identity.
func (t Timer) Active() bool { return t.observer != nil }

// Stop raises a copy of e with its Duration set. An empty Outcome becomes
// [OutcomeOf] e.Err, and an empty Role becomes [RoleUnknown].
func (t Timer) Stop(e *Event) {
	// This much is inlined, so an unused hook does not even copy the event.
	if t.observer != nil {
		t.raise(*e)
	}
}

func (t Timer) raise(e Event) {
	e.Duration = time.Since(epoch) - t.start
	if e.Outcome == "" {
		e.Outcome = OutcomeOf(e.Err)
	}
	if e.Role == "" {
		e.Role = RoleUnknown
	}
	t.observer.Observe(e)
}
