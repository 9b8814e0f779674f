// Package service is the one way to change the status, and keeps the current
// one in memory so that reading it never touches the database.
package service

import (
	"cmp"
	"context"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/statusportal/portal/domain/incident"
	"github.com/statusportal/portal/domain/redact"
	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/domain/uptime"
	"github.com/statusportal/portal/internal/plainjson"
	"github.com/statusportal/portal/internal/store"
	"github.com/statusportal/portal/internal/vault"
	"github.com/statusportal/portal/internal/wake"
)

// Options are what a [Service] works with.
type Options struct {
	Store *store.Store
	// StoreTarget names the database to operators, without its credentials.
	StoreTarget string
	Setup       Setup
	// Redactor returns the redactor that also hides these operators' addresses.
	Redactor func(operatorAddresses []string) *redact.Redactor
	Vault    *vault.Vault
	// BaseURL is the portal's, for the runbook's commands.
	BaseURL string
	// Publish is given each new situation, in order. It must not call the Service.
	Publish func(*status.Situation, uptime.Ledger)
	Logger  *slog.Logger

	// The rest may be left out.

	// SaveDir is where the last good facts are kept, for a start without the database.
	SaveDir string
	// Prepare makes the database ready, and is called when that first answers and
	// after each outage. Any error but [fault.Unavailable] is fatal.
	Prepare func(context.Context) error
	// Explain words a failure of the database for operators, and says what to try.
	Explain func(error) (cause, hint string)
	// Diagnostics describes the dependencies that are probed.
	Diagnostics func() []status.Diagnostic
	// Announce queues the notices of a change, inside its transaction.
	Announce func(*store.Tx, News) error
	// Probes reports whether this replica's verdicts on a dependency are the ones to store.
	Probes func(dependency string) bool
	// Now replaces [time.Now].
	Now func() time.Time
}

// A Setup is the part of the configuration that the status depends on.
type Setup struct {
	Catalog *status.Catalog
	// Zone is the one whose days the uptime follows.
	Zone *time.Location
}

// A Service applies changes and follows the database and the clock. It is safe
// for concurrent use.
type Service struct {
	options    Options
	saver      *saver
	receiptKey []byte
	// situation is the last one published; nil until there is one.
	situation atomic.Pointer[status.Situation]
	// syncSooner and tickSooner wake the two loops of Run to reset their timers.
	syncSooner, tickSooner chan struct{}
	// hurry has the next sync start at once.
	hurry atomic.Bool
	// hasUnshownVerdict has the next tick come soon.
	hasUnshownVerdict atomic.Bool
	// components has the JSON of those in the last operator view.
	components plainjson.Object[status.ComponentView]
	// prepared is the sync loop's alone.
	prepared bool

	mu sync.Mutex
	// setup is this portal's own, and others are those of the other replicas.
	setup  *Setup
	others []Setup
	// joint is all of them in one, and reconciled the last that the stored facts were brought in line with.
	joint, reconciled *Setup
	ledger            ledger
	contact           contact
	watch             watch
	// verdicts are the probes' that are not stored yet.
	verdicts map[string]status.DependencyState
	// overtaken are verdicts, oldest first, that the next one replaced before they were stored.
	overtaken []verdict
}

// A ledger is what is stored of the status.
type ledger struct {
	facts status.Facts
	// history has the newest entries, newest first.
	history []status.Entry
	uptime  uptime.Ledger
	// recent is [status.Situation.Recent].
	recent []*incident.Incident
}

// New returns a Service that has no status until [Service.Start].
func New(options Options) *Service {
	if options.Now == nil {
		options.Now = time.Now
	}
	if options.Diagnostics == nil {
		options.Diagnostics = func() []status.Diagnostic { return nil }
	}
	if options.Explain == nil {
		options.Explain = func(err error) (string, string) {
			return err.Error(), "Check the disk's free space, and for another program that holds a lock on the database."
		}
	}
	if options.Probes == nil {
		options.Probes = func(string) bool { return true }
	}
	if options.Prepare == nil {
		options.Prepare = func(context.Context) error { return nil }
	}
	return &Service{
		options:    options,
		saver:      newSaver(options),
		receiptKey: options.Vault.Key("idempotency receipts"),
		syncSooner: make(chan struct{}, 1),
		tickSooner: make(chan struct{}, 1),
		setup:      &options.Setup,
		joint:      &options.Setup,
	}
}

// Start publishes the first status: the database's, or else the one that was
// last saved. With neither there is none until [Service.Run] reaches the database.
func (s *Service) Start(ctx context.Context) error {
	s.restore()
	return s.sync(ctx)
}

// Reconfigure shows the status under a new setup at once, and stores what follows from that.
func (s *Service) Reconfigure(setup Setup) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.setup = &setup
	s.rejoinLocked()
	s.publishLocked()
}

// Situation returns what the portal knows now, without diagnostics; nil while it knows nothing.
func (s *Service) Situation() *status.Situation { return s.situation.Load() }

// History returns a page of the whole history.
func (s *Service) History(ctx context.Context, page store.Page) (entries []status.Entry, err error) {
	err = s.options.Store.View(ctx, func(tx *store.Tx) error {
		entries, err = tx.History(page)
		return err
	})
	return entries, err
}

// now is as precise as both databases are, so that a time reads back as it was written.
func (s *Service) now() time.Time { return s.options.Now().UTC().Truncate(time.Microsecond) }

// situationLocked resolves a ledger as this portal would show it at now. What
// the probes have found counts whether or not it could be stored.
func (s *Service) situationLocked(current ledger, now time.Time) *status.Situation {
	facts := current.facts.WithHealth(s.verdicts)
	facts.ConfirmedAt, facts.Stale = cmp.Or(s.contact.confirmedAt, now), s.contact.lost()
	return &status.Situation{
		Catalog: s.setup.Catalog,
		Facts:   facts,
		Public:  status.Resolve(s.setup.Catalog, facts, now),
		History: current.history,
		Recent:  current.recent,
	}
}

// publishLocked publishes nothing while nothing is known: unknown never means open.
func (s *Service) publishLocked() {
	wake.Nudge(s.syncSooner)
	s.hasUnshownVerdict.Store(false)
	if s.ledger.facts.Revision == 0 {
		return
	}
	situation, past := s.situationLocked(s.ledger, s.now()), s.ledger.uptime
	if s.contact.lost() {
		past = observe(past, s.setup, situation.Public, s.contact.lostAt)
	}
	s.situation.Store(situation)
	s.options.Publish(situation, past)
	wake.Nudge(s.tickSooner)
}
