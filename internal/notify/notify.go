// Package notify tells subscribers and operators' channels what has changed.
//
// A notice is stored in the transaction of its change, with one delivery for
// each channel and one for all the subscribers. Only a destination's oldest
// pending delivery has a job, which queues the next as it ends. So notices
// arrive in order, and a dead destination occupies one worker at most.
package notify

import (
	"context"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/riverqueue/river"

	"github.com/statusportal/portal/domain/redact"
	"github.com/statusportal/portal/domain/sigobserve"
	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/config"
	"github.com/statusportal/portal/internal/jobs"
	"github.com/statusportal/portal/internal/notify/hook"
	"github.com/statusportal/portal/internal/notify/mailer"
	"github.com/statusportal/portal/internal/ratelimit"
	"github.com/statusportal/portal/internal/store"
	"github.com/statusportal/portal/internal/vault"
	"github.com/statusportal/portal/views"
)

// Options are what a [Notifier] works with.
type Options struct {
	Store *store.Store
	// Jobs must not be running yet.
	Jobs     *jobs.Runner
	Vault    *vault.Vault
	Setup    Setup
	Redactor func() *redact.Redactor
	Logger   *slog.Logger

	// The rest may be left out.

	// Observer hears of each webhook's signature.
	Observer sigobserve.Observer
	// Now replaces [time.Now].
	Now func() time.Time
}

// A Setup is the part of the configuration that notices depend on.
type Setup struct {
	Notices config.Notices
	Catalog *status.Catalog
	Site    *views.Site
}

// A Notifier queues notices and delivers them. It is safe for concurrent use.
type Notifier struct {
	store    *store.Store
	jobs     *jobs.Runner
	keys     keys
	redactor func() *redact.Redactor
	logger   *slog.Logger
	clock    func() time.Time
	hooks    *hook.Client
	notary   *hook.Notary
	visitors *ratelimit.Requests
	networks *ratelimit.Requests
	plan     atomic.Pointer[plan]
}

// A plan is a setup, ready for use.
type plan struct {
	Setup

	channels []channel
	// relay is nil if the portal sends no mail.
	relay *mailer.Server
}

func (p *plan) isEmpty() bool { return len(p.channels) == 0 && p.relay == nil }

// New returns a Notifier whose work is done by options.Jobs. It does not touch the database.
func New(options Options) (*Notifier, error) {
	notary, err := hook.NewNotary(options.Observer, options.Vault.Key("webhook identities"))
	if err != nil {
		return nil, err
	}
	if options.Now == nil {
		options.Now = time.Now
	}
	n := &Notifier{
		store:    options.Store,
		jobs:     options.Jobs,
		keys:     newKeys(options.Vault),
		redactor: options.Redactor,
		logger:   options.Logger,
		clock:    options.Now,
		hooks:    hook.NewClient(),
		notary:   notary,
		visitors: hourly(requestsPerClient),
		networks: hourly(requestsPerNetwork),
	}
	n.plan.Store(n.newPlan(options.Setup))
	jobs.Handle(n.jobs, n.deliver)
	jobs.Handle(n.jobs, n.remind)
	jobs.Handle(n.jobs, n.sweep)
	n.jobs.Every(sweepInterval, sweepJob{})
	return n, nil
}

// Reconfigure applies a new setup. It sends nothing for what has already happened.
func (n *Notifier) Reconfigure(ctx context.Context, setup Setup) {
	next := n.newPlan(setup)
	n.plan.Store(next)
	if next.isEmpty() {
		return
	}
	// A new destination may be owed reminders. If this fails, the next sweep plans them.
	_ = n.store.Update(ctx, func(tx *store.Tx) error { return n.jobs.Queue(tx, sweepJob{}, river.InsertOpts{}) })
}

func (n *Notifier) newPlan(setup Setup) *plan {
	p := &plan{Setup: setup, channels: n.identify(setup.Notices.Channels)}
	if setup.Notices.HasEmail() {
		p.relay = &mailer.Server{Email: *setup.Notices.Email, Domain: setup.Site.Base.Hostname()}
	}
	return p
}

// now is as precise as both databases are.
func (n *Notifier) now() time.Time { return n.clock().UTC().Truncate(time.Microsecond) }
