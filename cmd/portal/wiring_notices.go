package main

import (
	"github.com/statusportal/portal/internal/config"
	"github.com/statusportal/portal/internal/notify"
)

func (p *portal) wireNotices() (err error) {
	p.notifier, err = notify.New(notify.Options{
		Store:    p.store,
		Jobs:     p.jobs,
		Vault:    p.vault,
		Setup:    p.noticeSetup(p.config),
		Redactor: p.redactor,
		Observer: p.fleet.Hook(),
		Logger:   p.logger,
	})
	return err
}

func (p *portal) noticeSetup(cfg *config.Config) notify.Setup {
	return notify.Setup{Notices: cfg.Notices, Catalog: cfg.Catalog, Site: p.site(cfg)}
}
