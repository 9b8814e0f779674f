package main

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/statusportal/portal/internal/jobs"
	"github.com/statusportal/portal/internal/retention"
)

func (p *portal) wireJobs() (err error) {
	if p.jobs, err = jobs.New(jobs.Options{Store: p.store, Logger: p.logger, Place: p.place()}); err != nil {
		return err
	}
	retention.Handle(p.jobs, p.store)
	retention.Schedule(p.jobs, p.config.Retention)
	return nil
}

// place is what a restart keeps, and no two running replicas share.
func (p *portal) place() string {
	// Either failing only makes the place less exact.
	host, _ := os.Hostname()
	data, _ := filepath.Abs(p.settings.DataDir)
	return strings.Join([]string{host, data, p.settings.Listen}, "\n")
}

// runJobs ends early if a newer version migrates the database, and then lets nothing else write either.
func (p *portal) runJobs(ctx context.Context) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		p.jobs.Run(ctx)
	}()
	select {
	case <-stopped:
	case <-p.replica.Outdated():
		stop()
		<-stopped
		p.store.RefuseUpdates()
	}
}
