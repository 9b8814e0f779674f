package service

import (
	"context"
	"time"

	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/internal/store"
)

// syncInterval is how soon an outage is noticed, or another replica's change whose signal was lost.
const syncInterval = time.Second

func (s *Service) untilSync() time.Duration {
	if s.hurry.Load() {
		return 0
	}
	if situation := s.situation.Load(); situation != nil {
		if wait := situation.Facts.NextDue().Sub(s.now()); wait > 0 {
			return min(wait, syncInterval)
		}
	}
	return syncInterval
}

// sync follows the database, and stores what is owed to it. Its errors are fatal.
func (s *Service) sync(ctx context.Context) error {
	defer s.save()
	defer s.markAliveIfDue(ctx)
	s.hurry.Store(false)

	began := s.now()
	s.keepWatch(began)
	revision, err := s.check(ctx)
	switch {
	case ctx.Err() != nil:
		return nil
	case fault.CodeOf(err) == fault.Unavailable:
		s.loseContact(err)
		return nil
	case err != nil:
		return err
	}

	s.dropOthersVerdicts()
	if s.confirmUnchanged(revision, began) {
		return nil
	}
	if revision > 0 && s.confirmUnchanged(s.follow(ctx), began) {
		return nil
	}
	if err := s.catchUp(ctx); err != nil && ctx.Err() == nil {
		s.failToWrite(err)
	}
	return nil
}

// check returns the stored revision, or zero if the database has only now been made ready.
func (s *Service) check(ctx context.Context) (revision int64, err error) {
	began := s.now()
	err = s.options.Store.Check(ctx, func(tx *store.Tx) (err error) {
		if s.prepared {
			revision, err = tx.Revision()
		}
		return err
	})
	s.noteCheck(began, err)
	if err == nil && !s.prepared {
		err = s.options.Prepare(ctx)
	}
	// What comes back after an outage may be another database, or an older one.
	s.prepared = err == nil
	return revision, err
}

// confirmUnchanged reports whether the database, as it was at a time, has
// nothing new and is owed nothing.
func (s *Service) confirmUnchanged(revision int64, at time.Time) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if revision != s.ledger.facts.Revision || s.ledger.facts.IsDue(at) ||
		s.contact.owesHold || s.reconciled != s.joint || !s.watch.gap.isZero() || len(s.verdicts) > 0 {
		return false
	}
	s.contact.confirm(at)
	return true
}
