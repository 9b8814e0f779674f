package fleet

import (
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/statusportal/portal/domain/escalation"
	"github.com/statusportal/portal/domain/sigobserve"
	"github.com/statusportal/portal/domain/sigreport"
)

const (
	// A stale view is kept this long for each full thousand of its principals,
	// so that listing them again and again takes a small part of a core.
	restPerThousand = 10 * time.Millisecond
	// A source remembers this many releases, for this long.
	maxReleases     = 1000
	releaseLifetime = 24 * time.Hour
)

// A view lists who is above normal in a source. It is never modified.
type view struct {
	// standings has the blocked first, and at each level the newest first.
	standings []escalation.Standing
	blocked   int
	// verdicts encodes them on the first call.
	verdicts func() (Verdicts, error)
	// keepUntil is how long it serves even if it is stale.
	keepUntil time.Time
}

func (v *view) soft() int { return len(v.standings) - v.blocked }

// A board holds the latest view of a source.
type board struct {
	isStale atomic.Bool

	mu      sync.Mutex
	current *view
	// releases are oldest first.
	releases []sigreport.Release
}

func (b *board) markStale() { b.isStale.Store(true) }

// isClear reports that the view is current and lists nobody. It builds none.
func (b *board) isClear() bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return !b.isStale.Load() && b.current != nil && len(b.current.standings) == 0
}

// discard is markStale for a change that must show at once, whatever that costs.
func (b *board) discard() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.current = nil
}

// post lists a release that the engine has made, and discards the view from before it.
func (b *board) post(release sigreport.Release) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.releases = slices.DeleteFunc(b.releases, func(r sigreport.Release) bool { return r.Principal == release.Principal })
	b.releases = newest(append(b.releases, release), maxReleases)
	b.current = nil
}

func newest[T any](oldestFirst []T, n int) []T { return oldestFirst[max(len(oldestFirst)-n, 0):] }

// view returns the current view, which it builds only after a change.
func (s *source) view() *view {
	b := &s.board
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.current == nil || b.isStale.Load() && !time.Now().Before(b.current.keepUntil) {
		b.isStale.Store(false)
		b.releases = slices.DeleteFunc(b.releases, func(r sigreport.Release) bool { return time.Since(r.At) > releaseLifetime })
		b.current = s.newView(append([]sigreport.Release{}, b.releases...))
	}
	return b.current
}

func (s *source) newView(releases []sigreport.Release) *view {
	throttled, policy := s.engine.Throttled(), s.engine.Config()
	v := &view{standings: make([]escalation.Standing, 0, len(throttled))}
	list := func(level sigobserve.Level) {
		for _, standing := range slices.Backward(throttled) {
			if standing.Level == level {
				standing.Since, standing.Until = storable(standing.Since), storable(standing.Until)
				v.standings = append(v.standings, standing)
			}
		}
	}
	list(sigobserve.LevelBlocked)
	v.blocked = len(v.standings)
	list(sigobserve.LevelSoft)

	v.verdicts = sync.OnceValues(func() (Verdicts, error) { return encodeVerdicts(s.name, policy, v.standings, releases) })
	v.keepUntil = time.Now().Add(time.Duration(len(throttled)/1000) * restPerThousand)
	return v
}
