package handlers_test

import (
	"log/slog"

	"github.com/statusportal/portal/internal/config"
	"github.com/statusportal/portal/internal/notify"
	"github.com/statusportal/portal/internal/service"
	"github.com/statusportal/portal/internal/store"
	"github.com/statusportal/portal/internal/vault"
)

func (p *portal) newNotifier(*config.Config, *vault.Vault, *slog.Logger) (*notify.Notifier, func(*store.Tx, service.News) error) {
	return nil, nil
}
