package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/spf13/cobra"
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
			inst, err := openInstallation(cmd, env)
			if err != nil {
				return err
			}
			defer func() { err = errors.Join(err, inst.close()) }()

			listener, err := listen(cmd.Context(), inst.settings.Listen)
			if err != nil {
				return err
			}
			defer listener.Close()
			return serve(cmd.Context(), inst, listener)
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

// serve runs the portal until ctx ends, and lets its requests finish.
func serve(ctx context.Context, inst *installation, listener net.Listener) error {
	ctx, stop := context.WithCancel(ctx)
	var running sync.WaitGroup
	defer running.Wait()
	defer stop()

	wired, err := wire(ctx, inst, inst.settings.PublicURL(listener.Addr()))
	if err != nil {
		return err
	}
	if err := wired.start(ctx); err != nil {
		return err
	}
	running.Go(func() { wired.service.Run(ctx) })
	running.Go(func() { wired.hub.Run(ctx) })

	server := &http.Server{
		Handler:           wired.handler,
		ReadHeaderTimeout: readHeaderTimeout,
		ReadTimeout:       requestTimeout,
		WriteTimeout:      requestTimeout,
		IdleTimeout:       idleTimeout,
		MaxHeaderBytes:    maxHeaderBytes,
		ErrorLog:          slog.NewLogLogger(inst.logger.Handler(), slog.LevelWarn),
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	inst.logger.Info("serving", "listen", listener.Addr().String(), "url", wired.site.URL("/"))

	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	inst.logger.Info("stopping")
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownTimeout)
	defer cancel()
	return server.Shutdown(grace)
}
