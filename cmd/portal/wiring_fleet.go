package main

import (
	"context"

	"github.com/statusportal/portal/internal/config"
)

func (p *portal) wireFleet() error { return nil }

func (p *portal) prepareFleet(context.Context) error { return nil }

func (p *portal) runFleet(context.Context) {}

func (p *portal) reconfigureFleet(*config.Config) error { return nil }
