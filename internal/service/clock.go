package service

import "time"

// longestTick keeps generatedAt under a minute old, also behind a cache.
const longestTick = 30 * time.Second

// tick publishes what time alone has changed.
func (s *Service) tick() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.situation.Load() != nil {
		s.publishLocked()
	}
}

// untilTick returns the time until the public view changes by itself.
func (s *Service) untilTick() time.Duration {
	situation := s.situation.Load()
	if situation == nil {
		return longestTick
	}
	view := situation.Public
	next := view.GeneratedAt.Add(longestTick)
	consider := func(at time.Time) {
		if at.After(view.GeneratedAt) && at.Before(next) {
			next = at
		}
	}
	consider(view.NextTick())
	for _, window := range situation.Facts.Windows {
		consider(window.StartsAt)
		consider(window.Term.End())
	}
	return next.Sub(s.now())
}
