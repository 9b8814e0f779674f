package service

import (
	"log/slog"
	"path/filepath"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/domain/uptime"
	"github.com/statusportal/portal/internal/vault"
)

// savedFacts are on disk before a write is acknowledged, so they are kept small.
type savedFacts struct {
	Facts status.Facts `json:"facts"`
	// LostAt lets a portal that is restarted in an outage hold its locks after it.
	LostAt time.Time `json:"lostAt,omitzero"`
}

// savedPast only adds to the page, and may lag by a second.
type savedPast struct {
	History []status.Entry `json:"history"`
	Uptime  uptime.Ledger  `json:"uptime"`
}

// A saver keeps the ledger on disk, for a start without the database.
type saver struct {
	facts     *vault.File[savedFacts]
	past      *vault.File[savedPast]
	logger    *slog.Logger
	complaint rate.Sometimes
	// pastRevision is what the file of the past holds. It is the sync loop's alone.
	pastRevision int64

	mu sync.Mutex
	// revision and lostAt are what the file of the facts holds.
	revision int64
	lostAt   time.Time
}

func newSaver(options Options) *saver {
	path := func(name string) string {
		if options.SaveDir == "" {
			return ""
		}
		return filepath.Join(options.SaveDir, name)
	}
	return &saver{
		facts:     vault.NewFile[savedFacts](options.Vault, path("facts.saved"), "saved facts"),
		past:      vault.NewFile[savedPast](options.Vault, path("history.saved"), "saved history"),
		logger:    options.Logger,
		complaint: rate.Sometimes{Interval: time.Minute},
	}
}

// load returns an empty ledger if there is none. A damaged file is replaced at the next contact.
func (s *saver) load() (saved ledger, lostAt time.Time) {
	facts, err := s.facts.Load()
	if err != nil {
		s.logger.Warn("cannot use the saved facts; the database has them all", "error", err)
	}
	past, err := s.past.Load()
	if err != nil {
		s.logger.Warn("cannot use the saved history; the database has it all", "error", err)
	}
	return ledger{facts: facts.Facts, history: past.History, uptime: past.Uptime}, facts.LostAt
}

// succeeded logs a failure, which the next sync tries again.
func (s *saver) succeeded(err error) bool {
	if err != nil {
		s.complaint.Do(func() { s.logger.Error("cannot save the status for a start without the database", "error", err) })
	}
	return err == nil
}

// saveFacts writes the facts if they are newer than the file, and returns the ledger that they are of.
func (s *Service) saveFacts() ledger {
	s.saver.mu.Lock()
	defer s.saver.mu.Unlock()
	s.mu.Lock()
	current, lostAt := s.ledger, s.contact.lostAt
	s.mu.Unlock()

	isSaved := current.facts.Revision == s.saver.revision && lostAt.Equal(s.saver.lostAt)
	if current.facts.Revision > 0 && !isSaved && s.saver.succeeded(s.saver.facts.Save(savedFacts{current.facts, lostAt})) {
		s.saver.revision, s.saver.lostAt = current.facts.Revision, lostAt
	}
	return current
}

func (s *Service) save() {
	current := s.saveFacts()
	if current.facts.Revision != s.saver.pastRevision && s.saver.succeeded(s.saver.past.Save(savedPast{current.history, current.uptime})) {
		s.saver.pastRevision = current.facts.Revision
	}
}
