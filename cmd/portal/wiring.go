package main

import (
	"context"
	"net/http"
	"net/url"

	"github.com/statusportal/portal/domain/redact"
	"github.com/statusportal/portal/handlers"
	"github.com/statusportal/portal/internal/config"
	"github.com/statusportal/portal/internal/hub"
	"github.com/statusportal/portal/internal/service"
	"github.com/statusportal/portal/internal/snapshot"
	"github.com/statusportal/portal/static"
	"github.com/statusportal/portal/views"
)

// A portal is an installation with all that serves it.
type portal struct {
	*installation

	site    *views.Site
	service *service.Service
	hub     *hub.Hub
	handler http.Handler
}

// wire connects the parts, and does no I/O. The portal is stopping once ctx ends.
func wire(ctx context.Context, inst *installation, base *url.URL) (*portal, error) {
	p := &portal{installation: inst, site: newSite(inst.config.Page, base), hub: new(hub.Hub)}
	snapshots := snapshot.NewPublisher(p.site, p.hub, inst.logger)

	options := inst.serviceOptions()
	options.BaseURL, options.Publish = base.String(), snapshots.Publish
	p.service = service.New(options)

	var err error
	p.handler, err = handlers.New(handlers.Options{
		Config:    inst.config,
		Site:      p.site,
		Service:   p.service,
		Auth:      inst.auth,
		Snapshots: snapshots,
		Hub:       p.hub,
		Redactor:  inst.redactor,
		CookieKey: inst.vault.Key("session cookie"),
		Stopping:  ctx.Done(),
		Logger:    inst.logger,
	})
	return p, err
}

// start makes the database ready and publishes the first status.
func (p *portal) start(ctx context.Context) error {
	if err := p.prepare(ctx); err != nil {
		return err
	}
	if err := p.service.Start(ctx); err != nil {
		return explainOutage(p.settings, err)
	}
	secret, err := p.auth.SetupLink(ctx)
	if secret != "" {
		p.logger.Info("there is no operator yet; open this link to become the first, or run `portal user add`",
			"link", p.site.URL("/console/enrol/"+secret))
	}
	return explainOutage(p.settings, err)
}

func (inst *installation) serviceOptions() service.Options {
	return service.Options{
		Store:       inst.store,
		StoreTarget: sanitizedDatabase(inst.settings),
		Catalog:     inst.config.Catalog,
		Redactor: func(operatorAddresses []string) *redact.Redactor {
			known := inst.known()
			known.Addresses = operatorAddresses
			return redact.New(known)
		},
		ReceiptKey: inst.vault.Key("idempotency receipts"),
		Logger:     inst.logger,
	}
}

func newSite(page config.Page, base *url.URL) *views.Site {
	site := &views.Site{Title: page.Title, Homepage: page.Homepage, Zone: page.Zone, Base: base}
	if page.Logo != nil {
		site.Logo = new(static.NewFile(page.Logo.Content, page.Logo.MediaType))
	}
	return site
}
