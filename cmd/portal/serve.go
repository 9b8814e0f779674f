package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/statusportal/portal/internal/config"
	"github.com/statusportal/portal/internal/headroom"
	"github.com/statusportal/portal/internal/httpconn"
)

const (
	readHeaderTimeout = 10 * time.Second
	requestTimeout    = 30 * time.Second
	idleTimeout       = 2 * time.Minute
	maxHeaderBytes    = 64 << 10
	// shutdownTimeout is how long requests get to finish.
	shutdownTimeout = 15 * time.Second
)

func newServeCommand(env environment) *cobra.Command {
	return &cobra.Command{
		Use:   "serve",
		Short: "Run the portal",
		Args:  atMostArgs(0),
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			settings, err := loadSettings(cmd, env)
			if err != nil {
				return err
			}
			cfg, watcher, err := settings.Watch(env.lookupEnv)
			if err != nil {
				return err
			}
			inst, err := newInstallation(settings, cfg, env)
			if err != nil {
				return err
			}
			defer func() { err = errors.Join(err, inst.close()) }()

			listener, err := listen(cmd.Context(), inst.settings.Listen)
			if err != nil {
				return err
			}
			defer listener.Close()
			release, err := claimDataFolder(settings.DataDir)
			if err != nil {
				return err
			}
			defer release()
			// An operator who sets GOGC has chosen a pace.
			if pace, _ := env.lookupEnv("GOGC"); pace == "" {
				go headroom.Run(cmd.Context())
			}
			return serve(cmd.Context(), inst, listener, watcher)
		},
	}
}

func listen(ctx context.Context, address string) (net.Listener, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	if err != nil {
		return nil, fmt.Errorf("%w; choose another address with --listen", err)
	}
	return listener, nil
}

// serve runs the portal until ctx ends or a part of it fails. With a nil
// watcher, the configuration stays as it is.
func serve(ctx context.Context, inst *installation, listener net.Listener, watcher *config.Watcher) error {
	hangups := make(chan os.Signal, 1)
	if watcher != nil {
		// From the start, as the signal would otherwise end the process.
		signal.Notify(hangups, syscall.SIGHUP)
		defer signal.Stop(hangups)
	}

	p, err := wire(ctx, inst, inst.settings.PublicURL(listener.Addr()))
	if err != nil {
		return err
	}
	// The end of ctx only ends readiness. The parts outlast the last request and the last socket.
	lasting := context.WithoutCancel(ctx)
	defer p.replica.Leave(lasting)
	if err := p.start(ctx); err != nil {
		return err
	}
	running, stop := context.WithCancel(lasting)
	defer stop()
	parts, running := errgroup.WithContext(running)

	background := []func(context.Context){p.probes.Run, p.auth.Run, p.fleet.Run, p.runJobs, p.replica.Run}
	if watcher != nil {
		background = append(background, func(ctx context.Context) { p.follow(ctx, watcher, hangups) })
	}
	for _, run := range background {
		parts.Go(func() error {
			run(running)
			return nil
		})
	}
	parts.Go(func() error { return p.service.Run(running) })

	pushing, closeSockets := context.WithCancel(running)
	parts.Go(func() error {
		defer stop()
		p.hub.Run(pushing)
		return nil
	})
	parts.Go(func() error {
		defer closeSockets()
		return p.serveHTTP(running, listener)
	})
	return parts.Wait()
}

// serveHTTP answers until the portal has drained or ctx ends, and then lets the requests finish.
func (p *portal) serveHTTP(ctx context.Context, listener net.Listener) error {
	server := &http.Server{
		Handler:           p,
		ReadHeaderTimeout: readHeaderTimeout,
		ReadTimeout:       requestTimeout,
		WriteTimeout:      requestTimeout,
		IdleTimeout:       idleTimeout,
		MaxHeaderBytes:    maxHeaderBytes,
		ErrorLog:          slog.NewLogLogger(p.logger.Handler(), slog.LevelWarn),
	}
	// Before the line below is logged, and so before anyone has reason to send one.
	signals, stopCounting := countStopSignals()
	defer stopCounting()
	failed := make(chan error, 1)
	go func() { failed <- httpconn.Serve(server, listener) }()
	p.logger.Info("serving", "listen", listener.Addr().String(), "url", p.base.String()+"/")

	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	case <-p.stopping:
		p.drain(ctx, signals)
	}
	stopCounting()
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownTimeout)
	defer cancel()
	if err := server.Shutdown(grace); !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	p.logger.Warn("some requests did not finish in time, and are cut off", "waited", shutdownTimeout)
	return server.Close()
}
