package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"net"
	"net/http"
	"os"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/statusportal/portal/client"
	"github.com/statusportal/portal/client/sigfleet"
	"github.com/statusportal/portal/client/sigstack"
	"github.com/statusportal/portal/domain/escalation"
	"github.com/statusportal/portal/domain/signature"
	"github.com/statusportal/portal/examples/signed/envelope"
)

const timeout = 10 * time.Second

func serve(ctx context.Context, args []string) error {
	flags := flag.NewFlagSet("serve", flag.ExitOnError)
	address := flags.String("listen", "127.0.0.1:8081", "`address` to serve on")
	portalURL := flags.String("portal", "", "`URL` of a portal, whose SERVICE token is in PORTAL_TOKEN (default: none)")
	source := flags.String("source", "default", "`name` of the source, as in portal.yaml")
	mode := flags.String("mode", "enforce", "`mode` of the local policy, which holds until a portal is heard")
	var trusted trustedKeys
	flags.Func("issuer", "public `key` that may issue vouchers", identityFlag(&trusted.issuer))
	flags.Func("auditor", "public `key` that may audit", identityFlag(&trusted.auditor))
	if err := flags.Parse(args); err != nil {
		return err
	}

	member, err := joinFleet(*portalURL, *source, escalation.Mode(*mode))
	if err != nil {
		return err
	}
	notary, err := newNotary(member, trusted)
	if err != nil {
		return err
	}
	routes := notary.routes()
	routes.Handle("GET /metrics", promhttp.Handler())

	// The member outlasts the server, so that the last requests are reported too.
	reporting, stopReporting := context.WithCancel(context.WithoutCancel(ctx))
	var background sync.WaitGroup
	background.Go(func() { member.Run(reporting) })
	defer background.Wait()
	defer stopReporting()
	return listenAndServe(ctx, *address, routes)
}

func joinFleet(portalURL, source string, mode escalation.Mode) (*sigfleet.Member, error) {
	config := sigfleet.Config{Source: sigstack.Source{Name: source}, Policy: escalation.DefaultConfig()}
	config.Policy.Mode = mode
	if portalURL != "" {
		var err error
		if config.Portal, err = client.New(portalURL, os.Getenv("PORTAL_TOKEN")); err != nil {
			return nil, err
		}
	}
	return sigfleet.New(config)
}

func listenAndServe(ctx context.Context, address string, handler http.Handler) error {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	if err != nil {
		return err
	}
	fmt.Printf("Serving at http://%s/\n", listener.Addr())
	server := &http.Server{Handler: handler, ReadTimeout: timeout, WriteTimeout: timeout}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), timeout)
	defer cancel()
	return server.Shutdown(grace)
}

func identityFlag(id *signature.Identity) func(string) error {
	return func(text string) (err error) {
		if *id, err = envelope.Decode(text); err != nil || id.Type() == signature.TypeOpaque {
			return errors.New(`must be a public key, as "signed key" prints it`)
		}
		return nil
	}
}
