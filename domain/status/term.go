package status

import (
	"maps"
	"time"
)

// A Term is how long a lock lasts. It holds, by actor id, the end that each
// of those who set the lock last asked for, with the zero time for "until
// lifted". So anyone can lengthen a lock or take back their own request, but a
// deploy script's ten minutes never cut short an engineer's two hours.
type Term map[string]time.Time

// End returns the latest end that anyone asked for; zero for "until lifted".
func (t Term) End() time.Time {
	var latest time.Time
	for _, end := range t {
		if end.IsZero() {
			return time.Time{}
		}
		if end.After(latest) {
			latest = end
		}
	}
	return latest
}

func (t Term) with(actorID string, end time.Time) Term {
	term := make(Term, len(t)+1)
	maps.Copy(term, t)
	term[actorID] = end
	return term
}

func (t Term) equal(other Term) bool { return maps.EqualFunc(t, other, time.Time.Equal) }

// endsBefore orders ends, with "until lifted" last.
func endsBefore(a, b time.Time) bool { return !a.IsZero() && (b.IsZero() || a.Before(b)) }
