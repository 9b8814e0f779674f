package service

import (
	"context"

	"github.com/statusportal/portal/internal/store"
)

// Follow serves what other replicas have stored by now. If it cannot, [Service.Run] soon will.
func (s *Service) Follow(ctx context.Context) {
	if s.options.Store.IsShared() {
		s.follow(ctx)
	}
}

// follow only reads, so it waits for no writer. It returns the stored revision, or -1 if it learned none.
func (s *Service) follow(ctx context.Context) (revision int64) {
	const unknown = -1
	s.mu.Lock()
	known, isTrusted := s.ledger, s.isTrustedLocked()
	s.mu.Unlock()
	if !isTrusted {
		return unknown
	}

	err := s.options.Store.View(ctx, func(tx *store.Tx) (err error) {
		if revision, err = tx.Revision(); err == nil && revision > known.facts.Revision {
			known, err = known.refresh(tx, s.now())
		}
		return err
	})
	if err != nil {
		return unknown
	}
	if s.adoptNewer(known) {
		s.saveFacts()
	}
	return revision
}

// isTrustedLocked reports that the ledger is of the database that answers now.
// After a start or an outage, only a commit can establish that.
func (s *Service) isTrustedLocked() bool { return s.reconciled != nil && !s.contact.lost() }

func (s *Service) adoptNewer(read ledger) (isNewer bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if read.facts.Revision <= s.ledger.facts.Revision || !s.isTrustedLocked() {
		return false
	}
	s.ledger = read
	s.publishLocked()
	return true
}
