package main

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"sync/atomic"
	"time"

	"github.com/statusportal/portal/domain/redact"
	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/handlers"
	"github.com/statusportal/portal/internal/archive"
	"github.com/statusportal/portal/internal/backup"
	"github.com/statusportal/portal/internal/config"
	"github.com/statusportal/portal/internal/fleet"
	"github.com/statusportal/portal/internal/hub"
	"github.com/statusportal/portal/internal/jobs"
	"github.com/statusportal/portal/internal/metrics"
	"github.com/statusportal/portal/internal/notify"
	"github.com/statusportal/portal/internal/probe"
	"github.com/statusportal/portal/internal/ratelimit"
	"github.com/statusportal/portal/internal/replica"
	"github.com/statusportal/portal/internal/service"
	"github.com/statusportal/portal/internal/snapshot"
	"github.com/statusportal/portal/internal/store"
	"github.com/statusportal/portal/static"
	"github.com/statusportal/portal/views"
)

// A portal is an installation with all that serves it.
type portal struct {
	*installation

	base      *url.URL
	service   *service.Service
	probes    *probe.Runner
	snapshots *snapshot.Publisher
	metrics   *metrics.Metrics
	fleet     *fleet.Fleet
	jobs      *jobs.Runner
	notifier  *notify.Notifier
	archive   *archive.Archive
	replica   *replica.Replica
	hub       hub.Hub
	sockets   ratelimit.Sockets
	stopping  <-chan struct{}

	// handler is built anew for each configuration.
	handler atomic.Pointer[http.Handler]
	// refusal is why the last reload failed; nil if it did not.
	refusal atomic.Pointer[string]
}

// wire connects the parts, and does not touch the database. The portal is stopping once ctx ends.
func wire(ctx context.Context, inst *installation, base *url.URL) (*portal, error) {
	p := &portal{installation: inst, base: base, stopping: ctx.Done()}
	site := p.site(inst.config)
	p.snapshots = snapshot.NewPublisher(site, &p.hub, inst.logger)
	p.probes = probe.NewRunner(probe.Options{
		OnChange: func(id string, state status.DependencyState) {
			p.service.ObserveHealth(id, state)
			p.replica.Hurry()
		},
		OnResult: func(_ string, latency time.Duration) { p.metrics.ObserveProbe(latency) },
		Beats:    inst.store,
		Redactor: inst.redactor,
		Logger:   inst.logger,
	})

	options := inst.serviceOptions()
	options.BaseURL, options.SaveDir = base.String(), inst.settings.DataDir
	options.Publish, options.Prepare, options.Diagnostics = p.snapshots.Publish, p.prepareToServe, p.probes.Diagnostics
	if inst.settings.DatabaseURL.IsSet() {
		options.Explain = probe.ExplainPostgres
	}
	options.Announce = backup.SkipOldNews(func(tx *store.Tx, news service.News) error { return p.notifier.Announce(tx, news) })
	options.Probes = func(dependency string) bool { return p.replica.Probes(dependency) }
	p.service = service.New(options)
	p.archive = archive.New(p.service)

	p.metrics = metrics.New(metrics.Sources{
		Situation:   p.diagnosedSituation,
		Sockets:     p.hub.Len,
		ConfigValid: func() bool { return p.refusal.Load() == nil },
	})
	// Each needs some of those before it.
	for _, wirePart := range []func() error{p.wireFleet, p.wireJobs, p.wireNotices, p.wireReplica} {
		if err := wirePart(); err != nil {
			return nil, err
		}
	}
	return p, p.buildHandler(inst.config, site)
}

func (p *portal) buildHandler(cfg *config.Config, site *views.Site) error {
	handler, err := handlers.New(handlers.Options{
		Config:        cfg,
		ConfigRefusal: p.refusal.Load,
		Site:          site,
		Service:       p.service,
		Auth:          p.auth,
		Probes:        p.probes,
		Snapshots:     p.snapshots,
		Fleet:         p.fleet,
		Notifier:      p.notifier,
		Archive:       p.archive,
		Replica:       p.replica,
		Hub:           &p.hub,
		Sockets:       &p.sockets,
		Metrics:       p.metrics,
		Redactor:      p.redactor,
		CookieKey:     p.vault.Key("session cookie"),
		Stopping:      p.stopping,
		Logger:        p.logger,
	})
	if err == nil {
		p.handler.Store(&handler)
	}
	return err
}

func (p *portal) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	select {
	case <-p.stopping:
		// A balancer that only places connections would keep this one here until it is cut.
		w.Header().Set("Connection", "close")
	default:
	}
	(*p.handler.Load()).ServeHTTP(w, request)
}

// start publishes the first status, if there is one to be had, and tells the probes what it holds.
func (p *portal) start(ctx context.Context) error {
	p.auth.LoadRoster()
	if err := p.service.Start(ctx); err != nil {
		return err
	}
	p.configureProbes(p.config)
	return nil
}

func (p *portal) configureProbes(cfg *config.Config) {
	var stored map[string]status.DependencyState
	if situation := p.service.Situation(); situation != nil {
		stored = situation.Facts.Health
	}
	p.probes.Configure(cfg.Dependencies, stored)
}

// prepareToServe runs when the database first answers, which may be long after the start.
func (p *portal) prepareToServe(ctx context.Context) error {
	if err := p.prepare(ctx); err != nil {
		return err
	}
	if err := errors.Join(p.fleet.Prepare(ctx), p.jobs.Prepare(ctx)); err != nil {
		return err
	}
	if err := p.replica.Prepare(ctx); err != nil {
		return err
	}
	secret, err := p.auth.SetupLink(ctx)
	if secret != "" {
		p.logger.Info("there is no operator yet; open this link to become the first, or run `portal user add`",
			"link", p.base.String()+"/console/enrol/"+secret)
	}
	return err
}

func (p *portal) diagnosedSituation() *status.Situation {
	if situation := p.service.Situation(); situation != nil {
		return p.service.Diagnose(situation)
	}
	return nil
}

func (p *portal) site(cfg *config.Config) *views.Site {
	page := cfg.Page
	site := &views.Site{Title: page.Title, Homepage: page.Homepage, Zone: page.Zone, Base: p.base, TakesSubscribers: cfg.Notices.HasEmail()}
	if page.Logo != nil {
		site.Logo, site.LogoRatio = new(static.NewFile(page.Logo.Content, page.Logo.MediaType)), page.Logo.AspectRatio()
	}
	return site
}

func (inst *installation) serviceOptions() service.Options {
	return service.Options{
		Store:       inst.store,
		StoreTarget: sanitizedDatabase(inst.settings),
		Setup:       setupOf(inst.config),
		Redactor: func(operatorAddresses []string) *redact.Redactor {
			known := inst.known()
			known.Addresses = operatorAddresses
			return redact.New(known)
		},
		Vault:  inst.vault,
		Logger: inst.logger,
	}
}

func setupOf(cfg *config.Config) service.Setup {
	return service.Setup{Catalog: cfg.Catalog, Zone: cfg.Page.Zone}
}
