package service

import (
	"context"
	"time"

	"github.com/statusportal/portal/internal/store"
)

const (
	// aliveInterval is how often a portal notes that it is running.
	aliveInterval = 30 * time.Second
	// offAfter is the shortest time without such a note that has no data.
	offAfter = aliveInterval + 15*time.Second
)

// A watch is when this portal was running, which decides what the uptime knows.
type watch struct {
	// seenAt is the last sync, and notedAt the last one that was written down.
	seenAt, notedAt time.Time
	// gap is time off that the stored uptime does not have yet; zero for none.
	gap gap
}

// A gap is time in which nobody watched. With a zero since, only the database knows its start.
type gap struct{ since, until time.Time }

func (g gap) isZero() bool { return g.until.IsZero() }

// keepWatch notices that the portal was off or suspended before now.
func (s *Service) keepWatch(now time.Time) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.watch.seenAt.IsZero() || now.Sub(s.watch.seenAt) > offAfter {
		if s.watch.gap.isZero() {
			s.watch.gap.since = s.watch.seenAt
		}
		s.watch.gap.until = now
	}
	s.watch.seenAt = now
}

// MarkAlive tells a later start, and other replicas, until when someone was
// watching. [Service.Run] sees to it. If it fails, a little more counts as "no
// data", which is the safe side.
func (s *Service) MarkAlive(ctx context.Context) {
	now := s.now()
	s.mu.Lock()
	hasGap := !s.watch.gap.isZero()
	if !hasGap {
		s.watch.notedAt = now
	}
	s.mu.Unlock()
	if !hasGap {
		_ = s.options.Store.Update(ctx, func(tx *store.Tx) error { return tx.SetAliveAt(now) })
	}
}

func (s *Service) markAliveIfDue(ctx context.Context) {
	s.mu.Lock()
	isDue := s.watch.seenAt.Sub(s.watch.notedAt) >= aliveInterval
	s.mu.Unlock()
	if isDue {
		s.MarkAlive(ctx)
	}
}
