package main

import "github.com/statusportal/portal/internal/fleet"

func (p *portal) wireFleet() (err error) {
	options := fleet.Options{Store: p.store, Alerts: p.service, Registerer: p.metrics.Registerer, Logger: p.logger}
	if p.fleet, err = fleet.New(options, p.config.Escalation, p.known()); err != nil {
		return err
	}
	hook := p.fleet.Hook()
	p.auth.Attach(hook, hook)
	return nil
}
