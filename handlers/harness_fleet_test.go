package handlers_test

import (
	"log/slog"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/statusportal/portal/internal/config"
	"github.com/statusportal/portal/internal/fleet"
)

// newFleet returns a fleet that stores its levels only when a test calls Sync.
func (p *portal) newFleet(cfg *config.Config, logger *slog.Logger) *fleet.Fleet {
	p.tb.Helper()
	options := fleet.Options{Store: p.store, Alerts: p.service, Registerer: prometheus.NewRegistry(), Logger: logger}
	made, err := fleet.New(options, cfg.Escalation, cfg.Known)
	must(p.tb, err)
	must(p.tb, made.Prepare(p.tb.Context()))
	p.auth.Attach(made.Hook(), made.Hook())
	return made
}
