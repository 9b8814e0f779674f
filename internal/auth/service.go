// Package auth keeps the operators' accounts and tells who holds a credential.
//
// Every decision is made on the database, so it holds across restarts, replicas
// and commands on the host. While that is away, the credentials that were good
// at the last contact still are. Errors that are fit for users are [fault.Error]s.
package auth

import (
	"cmp"
	"log/slog"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"github.com/statusportal/portal/domain/redact"
	"github.com/statusportal/portal/internal/store"
	"github.com/statusportal/portal/internal/vault"
)

// Options configures a [Service]. Only Store and Vault are required.
type Options struct {
	Store *store.Store
	Vault *vault.Vault
	// Issuer names the portal in authenticator apps.
	Issuer string
	// Known returns what a token's name must not give away. It is never called
	// inside a transaction.
	Known  func() redact.Known
	Logger *slog.Logger
	// RosterFile keeps the credentials for a start without the database; empty for nowhere.
	RosterFile string

	// Now replaces [time.Now].
	Now func() time.Time
	// After replaces [time.After] in holding back the answer to a failed sign-in.
	After func(time.Duration) <-chan time.Time
	// CheapHashing makes password hashes fast and weak, for tests.
	CheapHashing bool
}

// A Service manages accounts and credentials. It is safe for concurrent use.
type Service struct {
	store  *store.Store
	vault  *vault.Vault
	issuer string
	known  func() redact.Known
	logger *slog.Logger
	clock  func() time.Time
	after  func(time.Duration) <-chan time.Time

	hashCost  hashCost
	hashQueue *hashQueue
	failures  *failureTable
	// details redacts the audit trail's details, none of which was typed.
	details *redact.Redactor
	// jwtKey is nil until Prepare succeeds.
	jwtKey atomic.Pointer[jwtKey]
	hook   atomic.Pointer[hook]

	roster     atomic.Pointer[roster]
	rosterFile *vault.File[roster]
	// rosterTurn is held while the roster is updated, so that an older one never replaces a newer.
	rosterTurn      chan struct{}
	rosterComplaint rate.Sometimes
}

// New returns a Service without touching the database. Call [Service.Prepare] next.
func New(options Options) *Service {
	s := &Service{
		store:     options.Store,
		vault:     options.Vault,
		issuer:    cmp.Or(options.Issuer, "Status Portal"),
		known:     options.Known,
		logger:    cmp.Or(options.Logger, slog.New(slog.DiscardHandler)),
		clock:     options.Now,
		after:     options.After,
		hashCost:  hashCost{memoryKiB: 19 << 10, passes: 2},
		hashQueue: newHashQueue(),
		failures:  newFailureTable(),
		details:   redact.New(redact.Known{}),

		rosterFile:      vault.NewFile[roster](options.Vault, options.RosterFile, "roster"),
		rosterTurn:      make(chan struct{}, 1),
		rosterComplaint: rate.Sometimes{Interval: time.Minute},
	}
	s.roster.Store(new(roster))
	s.hook.Store(new(hook))
	if s.known == nil {
		s.known = func() redact.Known { return redact.Known{} }
	}
	if s.clock == nil {
		s.clock = time.Now
	}
	if s.after == nil {
		s.after = time.After
	}
	if options.CheapHashing {
		s.hashCost = hashCost{memoryKiB: 8, passes: 1}
	}
	return s
}

// now has the precision that both databases keep.
func (s *Service) now() time.Time { return s.clock().UTC().Truncate(time.Microsecond) }
