package escalation

import (
	"cmp"
	"slices"
	"time"

	"github.com/statusportal/portal/domain/sigobserve"
)

// A Standing is a principal's level, and why and when it got there.
type Standing struct {
	Principal string
	Level     sigobserve.Level
	Reason    sigobserve.Reason
	Since     time.Time
	// Until is when the level ends if there is no further violation. It is zero at normal.
	Until time.Time
}

// Standing returns where a principal stands now. One that has not changed its
// level since it was last idle is normal, with no reason and no times.
func (e *Engine) Standing(principal string) Standing {
	e.mu.Lock()
	defer e.unlockAndAnnounce()
	r := e.records.find(principal)
	if r == nil {
		return Standing{Principal: principal, Level: sigobserve.LevelNormal}
	}
	e.catchUpLocked(r, e.clock.now())
	return e.standingLocked(r)
}

// Throttled lists the principals that are above normal now, the longest at its level first.
func (e *Engine) Throttled() []Standing {
	e.endLevels(e.clock.now())

	e.mu.Lock()
	list := make([]Standing, len(e.throttled))
	for i, r := range e.throttled {
		list[i] = e.standingLocked(r)
	}
	e.mu.Unlock()

	slices.SortFunc(list, func(a, b Standing) int {
		return cmp.Or(a.Since.Compare(b.Since), cmp.Compare(a.Principal, b.Principal))
	})
	return list
}

func (e *Engine) standingLocked(r *record) Standing {
	s := Standing{Principal: r.principal, Level: r.level.public(), Reason: r.cause.public()}
	if r.since != longAgo {
		s.Since = e.clock.timeOf(r.since)
	}
	if r.level != normal {
		s.Until = e.clock.timeOf(r.due)
	}
	return s
}
