package handlers_test

import (
	"log/slog"

	"github.com/statusportal/portal/internal/config"
	"github.com/statusportal/portal/internal/fleet"
)

func (p *portal) newFleet(*config.Config, *slog.Logger) *fleet.Fleet { return nil }
