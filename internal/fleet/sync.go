package fleet

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/statusportal/portal/domain/escalation"
	"github.com/statusportal/portal/internal/store"
)

// levelsPerWrite keeps a transaction short, as operators' writes wait for it.
const levelsPerWrite = 1000

// Prepare loads the stored levels. Call it once the database is migrated, and before serving if it can be.
func (f *Fleet) Prepare(ctx context.Context) error {
	f.isPrepared.Store(true)
	return f.pull(ctx)
}

// Sync exchanges levels with the database once, as [Fleet.Run] does. It writes
// one batch for each source at most, and reports whether it wrote any.
func (f *Fleet) Sync(ctx context.Context) (wrote bool, err error) {
	if !f.isPrepared.Load() {
		return false, store.Unavailable(nil)
	}
	if err := f.pull(ctx); err != nil {
		return false, err
	}
	for _, s := range f.sources() {
		pushed, pushErr := f.push(ctx, s)
		wrote, err = wrote || pushed, errors.Join(err, pushErr)
	}
	return wrote, err
}

// pull costs one small query if nothing has changed.
func (f *Fleet) pull(ctx context.Context) error {
	f.turn.Lock()
	defer f.turn.Unlock()
	return f.options.Store.View(ctx, func(tx *store.Tx) error { return catchUp(tx, f.sources()...) })
}

func catchUp(tx *store.Tx, sources ...*source) error {
	revisions, err := tx.SourceRevisions()
	if err != nil {
		return err
	}
	for _, s := range sources {
		if err := s.catchUp(tx, revisions[s.name]); err != nil {
			return err
		}
	}
	return nil
}

// push stores one batch of what the database lacks of a source, if it lacks anything.
func (f *Fleet) push(ctx context.Context, s *source) (wrote bool, err error) {
	f.turn.Lock()
	defer f.turn.Unlock()
	m, now := &s.mirror, time.Now()
	if s.profile.Load().mode() == escalation.ModeOff && len(m.levels) > 0 {
		if err = f.options.Store.Update(ctx, func(tx *store.Tx) error { return tx.ClearLevels(s.name) }); err == nil {
			clear(m.levels)
		}
		return err == nil, err
	}
	levels := m.lacks(s.view(), now, levelsPerWrite)
	if len(levels) == 0 && s.journal.isEmpty() {
		return false, nil
	}

	var transitions []escalation.Transition
	err = f.options.Store.Update(ctx, func(tx *store.Tx) error {
		if err := catchUp(tx, s); err != nil {
			return err
		}
		// Another replica may just have stored a later level, or a release.
		levels = slices.DeleteFunc(levels, func(level escalation.Standing) bool {
			return !m.isNews(level) || !storable(s.engine.Standing(level.Principal).Since).Equal(level.Since)
		})
		transitions = s.journal.take()
		return s.write(tx, levels, transitions, now)
	})
	if err != nil {
		s.journal.putBack(transitions)
		return false, err
	}
	if len(levels) > 0 {
		m.revision++
	}
	for _, level := range levels {
		m.levels[level.Principal] = level
	}
	return true, nil
}

// write also deletes what has grown old, so that an idle portal need never write.
func (s *source) write(tx *store.Tx, levels []escalation.Standing, transitions []escalation.Transition, now time.Time) error {
	if len(levels) > 0 {
		if err := tx.SaveLevels(s.name, levels, s.mirror.revision+1); err != nil {
			return err
		}
	}
	if err := s.writeTransitions(tx, transitions, now); err != nil {
		return err
	}
	return tx.PruneLevels(now, 2*levelsPerWrite)
}

func (s *source) writeTransitions(tx *store.Tx, transitions []escalation.Transition, now time.Time) error {
	if len(transitions) == 0 {
		return nil
	}
	if err := tx.AddTransitions(s.name, transitions); err != nil {
		return err
	}
	return tx.PruneTransitions(s.name, maxTransitions, now.Add(-transitionLifetime))
}
