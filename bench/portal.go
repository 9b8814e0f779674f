//go:build linux

package main

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"time"

	"github.com/gorilla/websocket"
)

const (
	// pausedScope is paused throughout, so that the gate has something to decide.
	pausedScope = "exports"
	socketPath  = "/ws/status"
)

// A portal is the built binary, serving an installation. Each job starts its own.
type portal struct {
	*server

	in     *installation
	client *http.Client
	// startTime is from starting the process to its first answer.
	startTime time.Duration
	profile   profile
}

// launch starts a portal, whose profile is named for a row.
func (in *installation) launch(ctx context.Context, row string) (*portal, error) {
	if err := in.prepare(ctx); err != nil {
		return nil, err
	}
	address, err := freeAddress()
	if err != nil {
		return nil, err
	}
	p := &portal{in: in, client: newClient(), profile: in.profileOf(row)}
	cmd := in.command(ctx, "serve", "--listen", address)
	cmd.Env = append(cmd.Env, profileVariable+"="+string(p.profile))
	began := time.Now()
	p.server, err = startServer(cmd, address, answers(ctx, request{path: "/api/v1/status", headers: gzipped()}))
	p.startTime = time.Since(began)
	return p, err
}

// serve is launch for a row that does not want the start in its profile.
func (in *installation) serve(ctx context.Context, row string) (*portal, error) {
	p, err := in.launch(ctx, row)
	if err == nil {
		p.profile.restart(p.server)
	}
	return p, err
}

func (p *portal) stop() {
	if err := p.profile.save(p.server); err != nil {
		fmt.Fprintln(p.in.log, "bench:", err)
	}
	p.client.CloseIdleConnections()
	p.server.stop()
}

// warmUp stores a verdict for every probe, so that none changes the status under a row.
func (in *installation) warmUp(ctx context.Context) error {
	p, err := in.launch(ctx, "")
	if err != nil {
		return err
	}
	defer p.stop()
	if _, err := p.ask(ctx, request{path: "/health/dependencies/diagnostics?refresh=true", headers: p.bearer()}); err != nil {
		return err
	}
	return p.change(ctx)
}

func (p *portal) bearer() headers { return headers{"Authorization": "Bearer " + p.in.token} }

// change rewords the pause. That takes the whole path of a write, and leaves every answer about as long as it was.
func (p *portal) change(ctx context.Context) error {
	return p.pause(ctx, "Exports wait while we check the ledger, as of "+time.Now().Format("15:04:05.000000")+".")
}

func (p *portal) pause(ctx context.Context, reason string) error {
	body, err := json.Marshal(object{"scope": pausedScope, "reason": reason})
	if err == nil {
		_, err = p.askWith(ctx, p.client, request{path: "/api/v1/pause-control/activate", headers: p.bearer(), body: body})
	}
	return err
}

// listen opens a socket that compresses, as a browser's does, and returns it with its first message.
func (p *portal) listen(ctx context.Context) (*websocket.Conn, []byte, error) {
	socket, _, err := (&websocket.Dialer{EnableCompression: true}).DialContext(ctx, "ws://"+p.address+socketPath, nil) //nolint:bodyclose // An upgrade has none.
	if err != nil {
		return nil, nil, err
	}
	greeting, err := nextMessage(socket)
	if err != nil {
		_ = socket.Close()
	}
	return socket, greeting, err
}

func nextMessage(socket *websocket.Conn) ([]byte, error) {
	if err := socket.SetReadDeadline(time.Now().Add(patience)); err != nil {
		return nil, err
	}
	_, message, err := socket.ReadMessage()
	return message, err
}
