package status

import (
	"time"

	"github.com/statusportal/portal/domain/fault"
)

// EndingSoon is how long before a lock ends that operators are offered an extension.
const EndingSoon = 10 * time.Minute

// Extend makes the pause of Scope, or else the window with WindowID, last at
// least until a time. It names the time and not a length, so that a second
// click adds nothing.
type Extend struct {
	Scope, WindowID string
	Until           time.Time
}

func (c Extend) apply(j *journal) error {
	if c.Until.IsZero() {
		return fault.Field("until", "is required")
	}
	if err := checkEnd("until", c.Until, j.now); err != nil {
		return err
	}
	if pause := j.pause(NormalizeID(c.Scope)); pause != nil {
		if j.lengthen(&pause.Term, c.Until) {
			j.recordPause(*pause, "extended")
		}
		return nil
	}
	if window := j.window(NormalizeID(c.WindowID)); window != nil {
		if j.lengthen(&window.Term, c.Until) {
			j.recordWindow(*window, "extended")
		}
		return nil
	}
	return fault.New(fault.Conflict, "That lock has already ended, so it was not extended. Set it again if it is still needed.")
}

// lengthen makes a term last until end, and reports whether it was shorter.
func (j *journal) lengthen(term *Term, end time.Time) bool {
	if !endsBefore(term.End(), end) {
		return false
	}
	*term = term.with(j.actor.ID, end)
	return true
}
