package main

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/statusportal/portal/internal/config"
	"github.com/statusportal/portal/internal/jobs"
	"github.com/statusportal/portal/internal/notify"
	"github.com/statusportal/portal/internal/service"
	"github.com/statusportal/portal/internal/store"
)

func (p *portal) wireNotices() error {
	runner, err := jobs.New(jobs.Options{Store: p.store, Logger: p.logger, Place: p.place()})
	if err != nil {
		return err
	}
	p.learnNoticeSecrets(p.config)
	p.notifier, err = notify.New(notify.Options{
		Store:    p.store,
		Jobs:     runner,
		Vault:    p.vault,
		Setup:    p.noticeSetup(p.config),
		Redactor: p.redactor,
		Observer: p.fleet.Hook(),
		Logger:   p.logger,
	})
	if err == nil {
		p.wireRetention()
	}
	return err
}

// place is what a restart keeps, and no two running replicas share.
func (p *portal) place() string {
	// Either failing only makes the place less exact.
	host, _ := os.Hostname()
	data, _ := filepath.Abs(p.settings.DataDir)
	return strings.Join([]string{host, data, p.settings.Listen}, "\n")
}

func (p *portal) noticeSetup(cfg *config.Config) notify.Setup {
	return notify.Setup{Notices: cfg.Notices, Catalog: cfg.Catalog, Site: p.site(cfg)}
}

// learnNoticeSecrets tells the redactor also of those that are in the file itself, or inside a URL.
func (p *portal) learnNoticeSecrets(cfg *config.Config) {
	if secrets := cfg.Notices.Secrets(); len(secrets) > 0 {
		knowing := *cfg
		knowing.Known.Secrets = slices.Concat(cfg.Known.Secrets, secrets)
		p.setKnown(&knowing)
	}
}

func (p *portal) prepareNotices(ctx context.Context) error { return p.notifier.Jobs().Prepare(ctx) }

func (p *portal) runNotices(ctx context.Context) { p.notifier.Jobs().Run(ctx) }

func (p *portal) reconfigureNotices(cfg *config.Config) error { //nolint:unparam // A reload joins the errors of its parts.
	p.learnNoticeSecrets(cfg)
	p.notifier.Reconfigure(context.Background(), p.noticeSetup(cfg))
	p.reconfigureRetention(cfg)
	return nil
}

func (p *portal) announce(tx *store.Tx, news service.News) error {
	return p.notifier.Announce(tx, news)
}
