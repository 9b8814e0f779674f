package main

import (
	"context"

	"github.com/statusportal/portal/internal/config"
	"github.com/statusportal/portal/internal/service"
	"github.com/statusportal/portal/internal/store"
)

func (p *portal) wireNotices() error { return nil }

func (p *portal) prepareNotices(context.Context) error { return nil }

func (p *portal) runNotices(context.Context) {}

func (p *portal) reconfigureNotices(*config.Config) error { return nil }

func (p *portal) announce(*store.Tx, service.News) error { return nil }
