package handlers_test

import (
	"log/slog"
	"sync"

	"github.com/statusportal/portal/domain/redact"
	"github.com/statusportal/portal/internal/config"
	"github.com/statusportal/portal/internal/jobs"
	"github.com/statusportal/portal/internal/notify"
	"github.com/statusportal/portal/internal/service"
	"github.com/statusportal/portal/internal/store"
	"github.com/statusportal/portal/internal/vault"
)

// newNotifier returns one that really delivers, if cfg gives it anywhere to deliver to.
func (p *portal) newNotifier(cfg *config.Config, keys *vault.Vault, logger *slog.Logger) (*notify.Notifier, func(*store.Tx, service.News) error) {
	runner, err := jobs.New(jobs.Options{Store: p.store, Logger: logger})
	must(p.tb, err)
	notifier, err := notify.New(notify.Options{
		Store: p.store, Jobs: runner, Vault: keys, Logger: logger,
		Setup:    notify.Setup{Notices: cfg.Notices, Catalog: cfg.Catalog, Site: p.site},
		Redactor: func() *redact.Redactor { return redact.New(cfg.Known) },
	})
	must(p.tb, err)
	if cfg.Notices.HasEmail() || len(cfg.Notices.Channels) > 0 {
		must(p.tb, runner.Prepare(p.tb.Context()))
		var running sync.WaitGroup
		running.Go(func() { runner.Run(p.tb.Context()) })
		p.tb.Cleanup(running.Wait)
	}
	return notifier, notifier.Announce
}
