package main

import (
	"context"
	"errors"
	"os"
	"reflect"

	"github.com/statusportal/portal/internal/config"
	"github.com/statusportal/portal/internal/retention"
)

// follow applies each new configuration until ctx ends. A bad one leaves the running one in place.
func (p *portal) follow(ctx context.Context, watcher *config.Watcher, hangups <-chan os.Signal) {
	running := p.config
	watcher.Run(ctx, hangups, func(next *config.Config, err error) {
		if err == nil && !reflect.DeepEqual(next, running) {
			err = p.apply(next)
		}
		if err != nil {
			// The loader's errors hold no value of a variable.
			p.refusal.Store(new(err.Error()))
			p.logger.Error("the configuration was refused; keeping the running one", "cause", err.Error())
			return
		}
		running = next
		p.refusal.Store(nil)
		p.logger.Info("the configuration was reloaded")
	})
}

func (p *portal) apply(cfg *config.Config) error {
	site := p.site(cfg)
	if err := p.buildHandler(cfg, site); err != nil {
		return err
	}
	// The redactor learns the new secrets before any probe can fail on one.
	p.setKnown(cfg)
	p.snapshots.SetSite(site)
	p.service.Reconfigure(setupOf(cfg))
	p.configureProbes(cfg)
	p.notifier.Reconfigure(context.Background(), p.noticeSetup(cfg))
	retention.Schedule(p.jobs, cfg.Retention)
	return errors.Join(p.fleet.Configure(cfg.Escalation, p.known()), p.reconfigureReplica(cfg))
}
