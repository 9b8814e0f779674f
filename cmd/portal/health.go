package main

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"time"

	"github.com/spf13/cobra"
)

const healthTimeout = 3 * time.Second

func newHealthCommand(env environment) *cobra.Command {
	return &cobra.Command{
		Use:   "health",
		Short: "Exit 0 if the portal on this host is ready",
		Long:  "Exit 0 if the portal at the listen address is ready. It is the health check of an image that has no shell.",
		Args:  atMostArgs(0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			settings, err := loadSettings(cmd, env)
			if err != nil {
				return err
			}
			if err := checkReady(cmd.Context(), localAddress(settings.Listen)); err != nil {
				return err
			}
			_, err = fmt.Fprintln(env.stdout, "ready")
			return err
		},
	}
}

// localAddress returns where this host reaches a valid listen address.
func localAddress(listen string) string {
	host, port, _ := net.SplitHostPort(listen)
	if host == "" || net.ParseIP(host).IsUnspecified() {
		host = "127.0.0.1"
	}
	return net.JoinHostPort(host, port)
}

func checkReady(ctx context.Context, address string) error {
	ctx, cancel := context.WithTimeout(ctx, healthTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+address+"/health/ready", nil)
	if err != nil {
		return err
	}
	// A transport of its own, as the default one would go through HTTP_PROXY.
	answer, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
	if err != nil {
		return fmt.Errorf("no portal answers at %s: %w", address, err)
	}
	defer answer.Body.Close()
	if answer.StatusCode != http.StatusOK {
		return fmt.Errorf("the portal at %s is not ready: it answered %s", address, answer.Status)
	}
	return nil
}
