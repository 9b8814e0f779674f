package main

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"os"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/internal/config"
)

const demoOperator = "demo@example.com"

func newDemoCommand(env environment) *cobra.Command {
	return &cobra.Command{
		Use:   "demo",
		Short: "Run a throw-away portal with sample history and a demo sign-in",
		Args:  atMostArgs(0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			given, err := loadSettings(cmd, env)
			if err != nil {
				return err
			}
			return runDemo(cmd.Context(), given, env)
		},
	}
}

func runDemo(ctx context.Context, given *config.Settings, env environment) (err error) {
	if address, err := net.ResolveTCPAddr("tcp", given.Listen); err != nil || !address.IP.IsLoopback() {
		return errors.New("the demo prints its own sign-in, so it listens on loopback only: use an address such as 127.0.0.1:8080")
	}
	listener, err := listen(ctx, given.Listen)
	if err != nil {
		return err
	}
	defer listener.Close()

	folder, err := os.MkdirTemp("", "portal-demo-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(folder)) }()

	// Nothing of a real installation is taken over, least of all its database.
	settings := &config.Settings{Listen: given.Listen, DataDir: folder, LogLevel: given.LogLevel}
	cfg := config.Default()
	cfg.Page.Title, cfg.Escalation = "Acme Status", demoEscalation()
	inst, err := newInstallation(settings, cfg, env)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, inst.close()) }()

	if err := inst.prepare(ctx); err != nil {
		return err
	}
	if err := playSampleHistory(ctx, inst); err != nil {
		return err
	}
	baseURL := settings.PublicURL(listener.Addr()).String()
	if err := addDemoSignIn(ctx, inst, env.stdout, baseURL); err != nil {
		return err
	}
	return serveWithTraffic(ctx, inst, listener, baseURL)
}

func serveWithTraffic(ctx context.Context, inst *installation, listener net.Listener, baseURL string) error {
	_, token, err := inst.auth.CreateToken(ctx, hostCaller(), "demo traffic", access.Service, 0)
	if err != nil {
		return err
	}
	inst.logger = slog.New(withoutSignatureLog{inst.logger.Handler()})

	var playing sync.WaitGroup
	defer playing.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	playing.Go(func() {
		// A visitor may revoke the token, and the demo goes on.
		if err := (demoTraffic{baseURL: baseURL, token: token}).play(ctx); ctx.Err() == nil {
			inst.logger.Warn("the sample signature traffic has stopped", "error", err)
		}
	})
	return serve(ctx, inst, listener, nil)
}

func addDemoSignIn(ctx context.Context, inst *installation, out io.Writer, baseURL string) error {
	password := strings.ToLower(rand.Text()[:16])
	factor, err := inst.auth.AddUser(ctx, hostCaller(), demoOperator, access.Admin, password)
	if err != nil {
		return err
	}
	_, token, err := inst.auth.CreateToken(ctx, hostCaller(), "demo", access.Admin, 0)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(out, `This demo forgets everything when it stops.

  Page       %[1]s/
  Console    %[1]s/console
  Escalation %[1]s/console/escalation
  Email      %[2]s
  Password   %[3]s
  Code       any of these, once each:
             %[4]s
  Or enrol   %[5]s
  API token  %[6]s

`, baseURL, demoOperator, password, strings.Join(factor.RecoveryCodes, "\n             "), factor.Key.URI, token)
	return err
}
