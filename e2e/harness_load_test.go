package e2e

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/gorilla/websocket"

	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/testenv"
)

// loadPace keeps four visitors together well under the default rate limit.
const loadPace = 40 * time.Millisecond

// A load is visitors who keep asking for the page, the status, the banner and a socket.
type load struct {
	portal *portal
	// check is given every view that a visitor gets.
	check func(*status.PublicView) error

	mu        sync.Mutex
	durations []time.Duration
}

// startLoad fails the test if any request fails before stop is called. That
// logs how many there were, and the slowest.
func (p *portal) startLoad(check func(*status.PublicView) error) (stop func()) {
	l := &load{portal: p, check: check}
	stopped := make(chan struct{})
	var visitors sync.WaitGroup
	for name, visit := range map[string]func(context.Context) error{
		"the page":   func(ctx context.Context) error { return l.fetch(ctx, "/") },
		"the banner": func(ctx context.Context) error { return l.fetch(ctx, "/status/ui-banner") },
		"the status": l.readStatus,
		"a socket":   l.readSocket,
	} {
		visitors.Go(func() {
			if err := l.repeat(visit, stopped); err != nil {
				p.t.Errorf("under load, %s: %v", name, err)
			}
		})
	}
	stop = sync.OnceFunc(func() {
		close(stopped)
		visitors.Wait()
		p.t.Logf("%d public requests, of which the slowest took %v", len(l.durations), slices.Max(l.durations))
	})
	p.t.Cleanup(stop)
	return stop
}

func (l *load) repeat(visit func(context.Context) error, stopped <-chan struct{}) error {
	for pace := time.Tick(loadPace); ; {
		began := time.Now()
		// The test's context ends before its cleanup, which would fail a request in flight.
		err := visit(context.WithoutCancel(l.portal.t.Context()))
		l.mu.Lock()
		l.durations = append(l.durations, time.Since(began))
		l.mu.Unlock()
		if err != nil {
			return err
		}
		select {
		case <-stopped:
			return nil
		case <-pace:
		}
	}
}

func (l *load) fetch(ctx context.Context, route string) error {
	got, err := send(ctx, http.MethodGet, l.portal.url(route), "", nil)
	if err == nil && got.code != http.StatusOK {
		return fmt.Errorf("answered with %d: %.200q", got.code, got.body)
	}
	return err
}

// readStatus accepts the 503 with which a view announces maintenance.
func (l *load) readStatus(ctx context.Context) error {
	got, err := send(ctx, http.MethodGet, l.portal.url("/status"), "", nil)
	if err != nil {
		return err
	}
	var view status.PublicView
	if json.Unmarshal([]byte(got.body), &view) != nil || view.HTTPStatusCode != got.code {
		return fmt.Errorf("answered with %d: %.200q", got.code, got.body)
	}
	return l.check(&view)
}

func (l *load) readSocket(ctx context.Context) error {
	dialer := websocket.Dialer{HandshakeTimeout: testenv.Patience}
	conn, response, err := dialer.DialContext(ctx, "ws://"+l.portal.address+"/ws/status", nil)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	defer func() { _ = conn.Close() }()

	var update status.Update
	if err := errors.Join(conn.SetReadDeadline(time.Now().Add(testenv.Patience)), conn.ReadJSON(&update)); err != nil {
		return err
	}
	return l.check(update.Payload.PublicStatus)
}
