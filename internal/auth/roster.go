package auth

import (
	"context"
	"time"

	"github.com/statusportal/portal/internal/store"
)

const (
	// rosterInterval is how soon the roster has what another process changed.
	rosterInterval = time.Second
	// lookUpPatience is how long a credential on the roster waits for the database.
	lookUpPatience = 500 * time.Millisecond
)

// A roster is the credentials as they were at the last contact with the
// database. It holds hashes only, and is never modified.
type roster struct {
	Version     string
	Credentials map[string]store.Credential
}

// Run keeps the roster current until ctx ends.
func (s *Service) Run(ctx context.Context) {
	ticker := time.NewTicker(rosterInterval)
	defer ticker.Stop()
	for {
		s.updateRoster(ctx)
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
	}
}

// update is [store.Store.Update], after which even an outage cannot bring a revoked credential back.
func (s *Service) update(ctx context.Context, change func(*store.Tx) error) error {
	err := s.store.Update(ctx, change)
	if err == nil {
		s.updateRoster(ctx)
	}
	return err
}

// LoadRoster reads the credentials that were last saved, for a server that may
// be starting without its database. Call it before [Service.Run].
func (s *Service) LoadRoster() {
	saved, err := s.rosterFile.Load()
	if err != nil {
		s.logger.Warn("cannot read the saved credentials, so none will work without the database", "error", err)
	}
	s.roster.Store(&saved)
}

// updateRoster keeps the roster as it is if the database does not answer, which is what it is for.
func (s *Service) updateRoster(ctx context.Context) {
	select {
	case s.rosterTurn <- struct{}{}:
		defer func() { <-s.rosterTurn }()
	case <-ctx.Done():
		return
	}

	var next roster
	err := s.store.View(ctx, func(tx *store.Tx) (err error) {
		if next.Version, err = tx.CredentialsVersion(); err == nil && next.Version != s.roster.Load().Version {
			next.Credentials, err = tx.AllCredentials()
		}
		return err
	})
	if err != nil || next.Credentials == nil {
		return
	}
	s.roster.Store(&next)
	if err := s.rosterFile.Save(next); err != nil {
		// Without its version, it is loaded and saved again: the file may hold what has been revoked.
		s.roster.Store(&roster{Credentials: next.Credentials})
		s.rosterComplaint.Do(func() {
			s.logger.ErrorContext(ctx, "cannot save the credentials for a start without the database", "error", err)
		})
	}
}
