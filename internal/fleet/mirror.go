package fleet

import (
	"maps"
	"time"

	"github.com/statusportal/portal/domain/escalation"
	"github.com/statusportal/portal/domain/sigobserve"
	"github.com/statusportal/portal/domain/sigreport"
	"github.com/statusportal/portal/internal/store"
)

// maxStored bounds the levels of a source that a start must load. Only the blocked may
// take up the second half. Those left out still apply on the replica that judged them.
const maxStored = 100_000

// A mirror is what the database holds of a source. What is still to be written is
// the difference between it and the engine, so no queue grows while the database is away.
type mirror struct {
	// levels is nil until the database has been read.
	levels   map[string]escalation.Standing
	revision int64
	// settled is a view that has nothing to add.
	settled *view
}

// catchUp takes into the engine what has been stored up to a revision.
func (s *source) catchUp(tx *store.Tx, revision int64) error {
	m := &s.mirror
	if revision < m.revision {
		*m = mirror{} // An older database was restored, and is owed all that the engine knows.
	}
	isFirst := m.levels == nil
	if !isFirst && revision == m.revision {
		return nil
	}
	releases, err := tx.ReleasesAfter(s.name, m.revision)
	if err != nil {
		return err
	}
	levels, err := tx.LevelsAfter(s.name, m.revision)
	if err != nil {
		return err
	}

	if isFirst {
		m.levels = make(map[string]escalation.Standing, len(levels))
	}
	// Releases come first: each deleted its level, so one that is stored is later.
	for _, release := range releases {
		if isFirst && s.engine.Standing(release.Principal).Since.After(release.At) {
			continue // It is from before this process, which reached that level afresh.
		}
		s.release(release)
	}
	for _, level := range levels {
		m.levels[level.Principal] = level
		s.adopt(level)
	}
	m.revision = revision
	s.board.markStale()
	return nil
}

// release applies a release that is stored.
func (s *source) release(release sigreport.Release) {
	s.engine.Release(release.Principal)
	delete(s.mirror.levels, release.Principal)
	s.journal.annul(release)
	s.board.post(release)
}

// adopt also follows a block that ran out while no portal was running with the rest of its time at soft.
func (s *source) adopt(level escalation.Standing) {
	if level.Level == sigobserve.LevelBlocked && !level.Until.After(time.Now()) {
		policy := s.engine.Config()
		level.Level, level.Reason = sigobserve.LevelSoft, sigobserve.ReasonBlockExpired
		level.Since, level.Until = level.Until, level.Until.Add(max(policy.SoftDuration, policy.DeescalateAfter))
	}
	s.engine.Adopt(level)
}

// lacks returns at most limit standings of a view that the database should have and does not.
func (m *mirror) lacks(current *view, now time.Time, limit int) (lacking []escalation.Standing) {
	if m.settled == current {
		return nil
	}
	maps.DeleteFunc(m.levels, func(_ string, stored escalation.Standing) bool { return !stored.Until.After(now) })
	for _, standing := range current.standings {
		if standing.Until.After(now) && m.isNews(standing) && m.hasRoom(standing, len(lacking)) {
			if lacking = append(lacking, standing); len(lacking) == limit {
				break
			}
		}
	}
	if len(lacking) == 0 {
		m.settled = current
	}
	return lacking
}

// hasRoom reports whether a standing may be stored after some others.
func (m *mirror) hasRoom(standing escalation.Standing, others int) bool {
	room := maxStored
	if standing.Level != sigobserve.LevelBlocked {
		room /= 2
	}
	_, replacesOne := m.levels[standing.Principal]
	return replacesOne || len(m.levels)+others < room
}

// isNews reports whether a standing should replace the stored one. Of two
// standings at most one replaces the other, so replicas never take turns writing.
func (m *mirror) isNews(standing escalation.Standing) bool {
	stored, found := m.levels[standing.Principal]
	switch {
	case !found || !standing.Since.Before(stored.Until):
		return true
	case !stored.Since.Before(standing.Until):
		return false
	case standing.Level != stored.Level:
		return standing.Level == sigobserve.LevelBlocked
	default:
		return standing.Until.After(stored.Until)
	}
}
