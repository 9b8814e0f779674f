package main

import (
	"context"

	"github.com/statusportal/portal/internal/config"
	"github.com/statusportal/portal/internal/fleet"
)

func (p *portal) wireFleet() (err error) {
	options := fleet.Options{Store: p.store, Alerts: p.service, Registerer: p.metrics.Registerer, Logger: p.logger}
	if p.fleet, err = fleet.New(options, p.config.Escalation, p.known()); err != nil {
		return err
	}
	hook := p.fleet.Hook()
	p.auth.Attach(hook, hook)
	return nil
}

func (p *portal) prepareFleet(ctx context.Context) error { return p.fleet.Prepare(ctx) }

func (p *portal) runFleet(ctx context.Context) { p.fleet.Run(ctx) }

func (p *portal) reconfigureFleet(cfg *config.Config) error {
	return p.fleet.Configure(cfg.Escalation, p.known())
}
