package client

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/gorilla/websocket"

	"github.com/statusportal/portal/domain/status"
)

// dialerLike returns a dialer that reaches a host the way that client does.
func dialerLike(client *http.Client) *websocket.Dialer {
	dialer := &websocket.Dialer{Proxy: http.ProxyFromEnvironment, Jar: client.Jar, HandshakeTimeout: feedTimeout}
	roundTripper := client.Transport
	if roundTripper == nil {
		roundTripper = http.DefaultTransport
	}
	if transport, ok := roundTripper.(*http.Transport); ok {
		transport = transport.Clone()
		dialer.Proxy, dialer.TLSClientConfig = transport.Proxy, transport.TLSClientConfig
		dialer.NetDialContext, dialer.NetDialTLSContext = transport.DialContext, transport.DialTLSContext
	}
	if dialer.TLSClientConfig != nil {
		// The transport offers HTTP/2, which has no upgrade.
		dialer.TLSClientConfig.NextProtos = nil
	}
	return dialer
}

// listen opens one socket, and returns why it ended. It calls onStatus for each
// push and, from the first on, onAlive for each answer to a ping.
func (f *feed) listen(ctx context.Context, onAlive func(time.Time), onStatus func(*status.PublicView, time.Time) error) error {
	conn, err := f.dial(ctx)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	var keeper sync.WaitGroup
	keeper.Go(func() { f.keepOpen(ctx, conn) })
	defer keeper.Wait()
	defer cancel()

	conn.SetReadLimit(maxStatusBytes)
	onPong := func(string) error {
		now := time.Now()
		onAlive(now)
		return conn.SetReadDeadline(now.Add(2 * f.heartbeat))
	}
	deadline := time.Now().Add(feedTimeout)
	for {
		view, err := readStatus(conn, deadline)
		if err != nil {
			return fmt.Errorf("read %s: %w", f.socketURL, err)
		}
		if err := onStatus(view, time.Now()); err != nil {
			return err
		}
		// A pong vouches for nothing until the socket has brought a status.
		conn.SetPongHandler(onPong)
		deadline = time.Now().Add(2 * f.heartbeat)
	}
}

func (f *feed) dial(ctx context.Context) (*websocket.Conn, error) {
	type result struct {
		conn *websocket.Conn
		err  error
	}
	// The library heeds a context's deadline during the upgrade, but not its cancellation.
	dialled := make(chan result)
	go func() {
		conn, response, err := f.dialer.DialContext(ctx, f.socketURL, f.header) //nolint:bodyclose // The library has closed it.
		if err != nil && response != nil {
			err = fmt.Errorf("%s answers %s: %w", f.socketURL, response.Status, err)
		}
		select {
		case dialled <- result{conn, err}:
		case <-ctx.Done():
			if err == nil {
				_ = conn.Close()
			}
		}
	}()
	select {
	case r := <-dialled:
		return r.conn, r.err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// keepOpen pings until ctx ends, and then closes the socket, which ends its reader.
func (f *feed) keepOpen(ctx context.Context, conn *websocket.Conn) {
	defer conn.Close()
	ticker := time.NewTicker(f.heartbeat)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
			// A ping that fails brings no pong, which the reader notices.
			_ = conn.WriteControl(websocket.PingMessage, nil, time.Now().Add(f.heartbeat))
		case <-ctx.Done():
			return
		}
	}
}

// readStatus skips other events, which a newer portal may send.
func readStatus(conn *websocket.Conn, deadline time.Time) (*status.PublicView, error) {
	if err := conn.SetReadDeadline(deadline); err != nil {
		return nil, err
	}
	for {
		var update status.Update
		err := conn.ReadJSON(&update)
		switch {
		case update.Event != "" && update.Event != status.UpdateEvent:
			continue
		case err != nil:
			return nil, err
		case !isStatusView(update.Payload.PublicStatus):
			return nil, errors.New("a message has no status")
		}
		return update.Payload.PublicStatus, nil
	}
}
