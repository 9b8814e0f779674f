package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"
)

// countStopSignals keeps the first two. Once it is stopped, another ends the process.
func countStopSignals() (signals <-chan os.Signal, stop func()) {
	kept := make(chan os.Signal, 2)
	signal.Notify(kept, os.Interrupt, syscall.SIGTERM)
	return kept, func() { signal.Stop(kept) }
}

// drain gives a balancer time to see that the portal is no longer ready, while
// all else goes on. A second signal cuts it short.
func (p *portal) drain(ctx context.Context, signals <-chan os.Signal) {
	p.logger.Info("stopping", "drain", p.settings.Drain.String())
	p.replica.Hurry()
	ctx, cancel := context.WithTimeout(ctx, p.settings.Drain)
	defer cancel()
	for range 2 {
		select {
		case <-signals:
		case <-ctx.Done():
		}
	}
}
