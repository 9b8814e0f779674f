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

	"github.com/statusportal/portal/domain/redact"
	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/store"
)

// Options are what a [Service] works with. All but Now are required.
type Options struct {
	Store *store.Store
	// StoreTarget names the database to operators, without its credentials.
	StoreTarget string
	Catalog     *status.Catalog
	// Redactor returns the redactor that also hides these operators' addresses.
	Redactor func(operatorAddresses []string) *redact.Redactor
	// ReceiptKey hashes requests, whose secrets a plain hash would let someone guess.
	ReceiptKey []byte
	// BaseURL is the portal's, for the runbook's commands.
	BaseURL string
	// Publish is given each new situation, in order. It must not call the Service.
	Publish func(*status.Situation)
	Logger  *slog.Logger
	// Now replaces [time.Now].
	Now func() time.Time
}

// A Service applies changes and follows the database and the clock. It is safe
// for concurrent use.
type Service struct {
	options Options
	// situation is the last one published; nil until there is one.
	situation atomic.Pointer[status.Situation]
	// syncSooner and tickSooner wake the two loops of Run to reset their timers.
	syncSooner, tickSooner chan struct{}

	mu      sync.Mutex
	ledger  ledger
	contact contact
}

// A ledger is the stored facts with the newest of their history, newest first.
type ledger struct {
	facts   status.Facts
	history []status.Entry
}

// New returns a Service that has no status until [Service.Start].
func New(options Options) *Service {
	if options.Now == nil {
		options.Now = time.Now
	}
	return &Service{options: options, syncSooner: make(chan struct{}, 1), tickSooner: make(chan struct{}, 1)}
}

// Start loads the status, records what fell due while the portal was off, and publishes it.
func (s *Service) Start(ctx context.Context) error {
	if err := s.commitOwn(ctx, status.Reconcile{}); err != nil {
		return err
	}
	s.sync(ctx)
	return nil
}

// Run keeps the status current until ctx ends. The clock has a loop of its
// own, so that a database that hangs cannot stop a countdown or a start.
func (s *Service) Run(ctx context.Context) {
	var loops sync.WaitGroup
	loops.Go(func() { repeat(ctx, s.syncSooner, s.untilSync, func() { s.sync(ctx) }) })
	loops.Go(func() { repeat(ctx, s.tickSooner, s.untilTick, s.tick) })
	loops.Wait()
}

// Situation returns what the portal knows now; nil before [Service.Start].
func (s *Service) Situation() *status.Situation { return s.situation.Load() }

// OperatorView returns the operator view of a situation.
func (s *Service) OperatorView(situation *status.Situation) *status.OperatorView {
	return situation.Operator(s.options.BaseURL)
}

// History returns a page of the whole history.
func (s *Service) History(ctx context.Context, page store.Page) (entries []status.Entry, err error) {
	if err := s.checkReachable(); err != nil {
		return nil, err
	}
	err = s.options.Store.View(ctx, func(tx *store.Tx) error {
		entries, err = tx.History(page)
		return err
	})
	return entries, err
}

// now is as precise as both databases are, so that a time reads back as it was written.
func (s *Service) now() time.Time { return s.options.Now().UTC().Truncate(time.Microsecond) }

// situationLocked resolves a ledger as this portal would show it at now.
func (s *Service) situationLocked(current ledger, now time.Time) *status.Situation {
	facts := current.facts
	facts.ConfirmedAt, facts.Stale = cmp.Or(s.contact.confirmedAt, now), s.contact.lost()
	return &status.Situation{
		Catalog:     s.options.Catalog,
		Facts:       facts,
		Public:      status.Resolve(s.options.Catalog, facts, now),
		History:     current.history,
		Diagnostics: []status.Diagnostic{s.contact.diagnostic(s.options.StoreTarget)},
	}
}

func (s *Service) publishLocked() *status.Situation {
	situation := s.situationLocked(s.ledger, s.now())
	s.situation.Store(situation)
	s.options.Publish(situation)
	nudge(s.syncSooner)
	nudge(s.tickSooner)
	return situation
}

// repeat does work each time the wait runs out. A nudge has the wait worked out
// again, and can only shorten it.
func repeat(ctx context.Context, nudged <-chan struct{}, wait func() time.Duration, work func()) {
	for ctx.Err() == nil {
		deadline := time.Now().Add(wait())
		for time.Now().Before(deadline) {
			select {
			case <-ctx.Done():
				return
			case <-nudged:
				deadline = time.Now().Add(min(time.Until(deadline), wait()))
			case <-time.After(time.Until(deadline)):
			}
		}
		work()
	}
}

func nudge(loop chan<- struct{}) {
	select {
	case loop <- struct{}{}:
	default:
	}
}
