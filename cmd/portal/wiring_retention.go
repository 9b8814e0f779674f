package main

import (
	"github.com/statusportal/portal/internal/config"
	"github.com/statusportal/portal/internal/retention"
)

func (p *portal) wireRetention() {
	retention.Handle(p.notifier.Jobs(), p.store)
	p.reconfigureRetention(p.config)
}

func (p *portal) reconfigureRetention(cfg *config.Config) {
	retention.Schedule(p.notifier.Jobs(), cfg.Retention)
}
