package service

import (
	"log/slog"
	"maps"
	"path/filepath"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/statusportal/portal/domain/incident"
	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/domain/uptime"
	"github.com/statusportal/portal/internal/vault"
)

// savedFacts are on disk before a write is acknowledged, so they are kept small.
type savedFacts struct {
	Facts status.Facts `json:"facts"`
	// LostAt lets a portal that is restarted in an outage hold its locks after it.
	LostAt time.Time `json:"lostAt,omitzero"`
	// Verdicts and AliveAt are what the database cannot be told meanwhile.
	Verdicts map[string]status.DependencyState `json:"verdicts,omitempty"`
	AliveAt  time.Time                         `json:"aliveAt,omitzero"`
}

func (f savedFacts) equal(other savedFacts) bool {
	return f.Facts.Revision == other.Facts.Revision && f.LostAt.Equal(other.LostAt) &&
		f.AliveAt.Equal(other.AliveAt) && maps.Equal(f.Verdicts, other.Verdicts)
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
	recent    *vault.File[[]*incident.Incident]
	logger    *slog.Logger
	complaint rate.Sometimes
	// pastRevision is what the file of the past holds. It is the sync loop's alone.
	pastRevision int64

	mu sync.Mutex
	// saved is what the file of the facts holds.
	saved savedFacts
	// recentRevision is the revision of incidents that their file holds.
	recentRevision int64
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
		recent:    vault.NewFile[[]*incident.Incident](options.Vault, path("incidents.saved"), "saved incidents"),
		logger:    options.Logger,
		complaint: rate.Sometimes{Interval: time.Minute},
	}
}

// SavedRevision returns the revision of the facts that a folder keeps; zero if the vault can read none.
func SavedRevision(v *vault.Vault, saveDir string) int64 {
	// What cannot be read has no revision, and a start would ignore it too.
	saved, _ := newSaver(Options{Vault: v, SaveDir: saveDir}).facts.Load()
	return saved.Facts.Revision
}

// restore starts from what was saved, if anything. A damaged file is replaced at the next contact.
func (s *Service) restore() {
	saved, err := s.saver.facts.Load()
	if err != nil {
		s.options.Logger.Warn("cannot use the saved facts; the database has them all", "error", err)
	}
	past, err := s.saver.past.Load()
	if err != nil {
		s.options.Logger.Warn("cannot use the saved history; the database has it all", "error", err)
	}
	recent, err := s.saver.recent.Load()
	if err != nil {
		s.options.Logger.Warn("cannot use the saved incidents; the database has them all", "error", err)
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	s.ledger = ledger{facts: saved.Facts, history: past.History, uptime: past.Uptime, recent: recent}
	s.contact = contact{confirmedAt: saved.Facts.ChangedAt, lostAt: saved.LostAt, owesHold: !saved.LostAt.IsZero()}
	s.watch = watch{seenAt: saved.AliveAt, notedAt: saved.AliveAt}
	s.verdicts = saved.Verdicts
}

// succeeded logs a failure, which the next sync tries again.
func (s *saver) succeeded(err error) bool {
	if err != nil {
		s.complaint.Do(func() { s.logger.Error("cannot save the status for a start without the database", "error", err) })
	}
	return err == nil
}

// saveFacts writes the facts and the recent incidents if they are newer than their files,
// and returns the ledger that they are of.
func (s *Service) saveFacts() ledger {
	s.saver.mu.Lock()
	defer s.saver.mu.Unlock()
	s.mu.Lock()
	current, isFromDisk := s.ledger, s.reconciled == nil
	next := savedFacts{Facts: current.facts, Verdicts: maps.Clone(s.verdicts), LostAt: s.contact.lostAt, AliveAt: s.watch.notedAt}
	s.mu.Unlock()

	if revision := current.facts.IncidentRevision; !isFromDisk && revision != s.saver.recentRevision &&
		s.saver.succeeded(s.saver.recent.Save(abridge(current.recent))) {
		s.saver.recentRevision = revision
	}
	if next.Facts.Revision > 0 && !next.equal(s.saver.saved) && s.saver.succeeded(s.saver.facts.Save(next)) {
		s.saver.saved = next
	}
	return current
}

func (s *Service) save() {
	current := s.saveFacts()
	past := savedPast{current.history, current.uptime}
	past.Uptime.Stretches = past.Uptime.Stretches[max(len(past.Uptime.Stretches)-savedStretches, 0):]
	if current.facts.Revision != s.saver.pastRevision && s.saver.succeeded(s.saver.past.Save(past)) {
		s.saver.pastRevision = current.facts.Revision
	}
}
