package main

import (
	"context"
	"crypto/sha256"
	"fmt"
	"net"
	"os"

	"github.com/statusportal/portal/internal/buildinfo"
	"github.com/statusportal/portal/internal/config"
	"github.com/statusportal/portal/internal/replica"
	"github.com/statusportal/portal/internal/store"
)

func (p *portal) wireReplica() error {
	shared, err := p.sharedConfig(p.config)
	// Either failing only makes the name less exact.
	host, _ := os.Hostname()
	_, port, _ := net.SplitHostPort(p.settings.Listen)
	p.replica = replica.New(replica.Options{
		Store:    p.store,
		Service:  p.service,
		Probes:   p.probes,
		Jobs:     p.jobs,
		Listen:   p.listenToDatabase,
		Name:     net.JoinHostPort(host, port),
		Version:  buildinfo.Version(),
		Place:    fmt.Sprintf("%.8x", sha256.Sum256([]byte(p.place()))),
		Config:   shared,
		Stopping: p.stopping,
		Logger:   p.logger,
	})
	return err
}

func (p *portal) sharedConfig(cfg *config.Config) (replica.Config, error) {
	if !p.store.IsShared() {
		return replica.Config{}, nil // There is nobody to compare it with.
	}
	digest, err := p.settings.Digest(cfg, p.vault.Key("configuration digest"))
	return replica.Config{Digest: digest, Setup: setupOf(cfg)}, err
}

func (p *portal) reconfigureReplica(cfg *config.Config) error {
	shared, err := p.sharedConfig(cfg)
	if err == nil {
		p.replica.Reconfigure(shared)
	}
	return err
}

func (p *portal) listenToDatabase(ctx context.Context, hear func(store.Signal)) error {
	if direct := p.settings.DirectDatabaseURL; direct.IsSet() {
		return store.Listen(ctx, direct.Reveal(), true, hear)
	}
	return store.Listen(ctx, p.settings.DatabaseURL.Reveal(), false, hear)
}
