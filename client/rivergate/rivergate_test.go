package rivergate_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"net"
	"net/http"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/riverqueue/river/rivertype"

	"github.com/statusportal/portal/client"
	"github.com/statusportal/portal/client/rivergate"
	"github.com/statusportal/portal/domain/status"
)

// A stubPortal answers polls in memory, and has no sockets.
type stubPortal struct{ facts atomic.Pointer[status.Facts] }

// pause replaces the only pause. With no length, it lasts until lifted.
func (p *stubPortal) pause(scope string, length time.Duration) {
	pause := status.Pause{Scope: scope}
	if length > 0 {
		pause.Term = status.Term{"operator": time.Now().Add(length)}
	}
	p.facts.Store(&status.Facts{Pauses: []status.Pause{pause}})
}

func (p *stubPortal) RoundTrip(*http.Request) (*http.Response, error) {
	body, err := json.Marshal(status.Resolve(status.BuiltinCatalog(), *p.facts.Load(), time.Now()))
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(bytes.NewReader(body))}, err
}

func (p *stubPortal) watch(t *testing.T) *client.Watcher {
	t.Helper()
	transport := &http.Transport{
		DialContext: func(context.Context, string, string) (net.Conn, error) { return nil, errors.ErrUnsupported },
	}
	transport.RegisterProtocol("http", p)
	watcher, err := client.Watch(t.Context(), "http://portal.test", client.WithHTTPClient(&http.Client{Transport: transport}),
		client.WithHeartbeat(100*time.Millisecond), client.WithLogger(slog.New(slog.DiscardHandler)))
	if err != nil {
		t.Fatal(err)
	}
	return watcher
}

// An outcome is what became of one attempt, on the fake clock.
type outcome struct {
	ran, snoozed bool
	waited       time.Duration
}

func work(ctx context.Context, gate *rivergate.Middleware, kind, args string) (got outcome, snooze time.Duration, err error) {
	start := time.Now()
	err = gate.Work(ctx, &rivertype.JobRow{Kind: kind, EncodedArgs: []byte(args)}, func(context.Context) error {
		got.ran = true
		return nil
	})
	got.waited = time.Since(start)
	if snoozeErr, ok := errors.AsType[*rivertype.JobSnoozeError](err); ok {
		got.snoozed, snooze, err = true, snoozeErr.Duration, nil
	}
	return got, snooze, err
}

func TestWork(t *testing.T) {
	ran, snoozed := outcome{ran: true}, outcome{snoozed: true}
	for name, row := range map[string]struct {
		paused, kind, args string
		want               outcome
		err                error
	}{
		"its own scope is paused":     {"payments", "payments.settle", `{}`, snoozed, nil},
		"another scope is paused":     {"payments", "email.send", `{"to": "portal"}`, ran, nil},
		"all is paused":               {"all", "email.send", `{}`, snoozed, nil},
		"degraded":                    {"defi", "email.send", `{}`, outcome{ran: true, waited: 2 * time.Second}, nil},
		"a scope in the args":         {"payments", "settle", `{"portalScope": "payments"}`, snoozed, nil},
		"a scope for the kind":        {"payments", "invoice", `{}`, snoozed, nil},
		"the args win over the kind":  {"payments", "invoice", `{"portalScope": "trading"}`, ran, nil},
		"essential recovery":          {"all", "repair", `{"portalEssentialRecovery": true}`, ran, nil},
		"args that are not an object": {"payments", "email.send", `["portal"]`, ran, nil},
		"an unknown scope":            {"payments", "settle", `{"portalScope": "paymnets"}`, outcome{}, client.ErrUnknownScope},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				var portal stubPortal
				portal.pause(row.paused, 0)
				gate := rivergate.New(portal.watch(t), rivergate.WithKind("invoice", rivergate.Hints{Scope: "payments"}))
				if got, _, err := work(t.Context(), gate, row.kind, row.args); got != row.want || !errors.Is(err, row.err) {
					t.Errorf("got %+v and %v, want %+v and %v", got, err, row.want, row.err)
				}
			})
		})
	}
}

func TestASnoozeEndsWithTheLockOrAtTheCap(t *testing.T) {
	for _, row := range []struct {
		lock, least, most time.Duration
		options           []rivergate.Option
	}{
		{3 * time.Second, 3 * time.Second, 3 * time.Second, nil},
		{time.Hour, 5 * time.Second, 10 * time.Second, nil},
		{time.Hour, 30 * time.Second, time.Minute, []rivergate.Option{rivergate.WithMaxSnooze(time.Minute)}},
		{time.Hour, time.Second / 2, time.Second, []rivergate.Option{rivergate.WithMaxSnooze(0)}},
	} {
		synctest.Test(t, func(t *testing.T) {
			var portal stubPortal
			portal.pause("payments", row.lock)
			gate := rivergate.New(portal.watch(t), row.options...)
			if _, snooze, err := work(t.Context(), gate, "payments.settle", `{}`); err != nil || snooze < row.least || snooze > row.most {
				t.Errorf("got a snooze of %s and %v, want %s to %s", snooze, err, row.least, row.most)
			}
		})
	}
}

func TestAnInterruptedBackOffSpendsNoAttempt(t *testing.T) {
	for name, interrupt := range map[string]func(*stubPortal, context.CancelFunc){
		"by a pause":    func(portal *stubPortal, _ context.CancelFunc) { portal.pause("payments", 0) },
		"by a shutdown": func(_ *stubPortal, cancel context.CancelFunc) { cancel() },
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				var portal stubPortal
				portal.pause("defi", 0)
				gate := rivergate.New(portal.watch(t))
				ctx, cancel := context.WithCancel(t.Context())
				defer cancel()
				time.AfterFunc(time.Second, func() { interrupt(&portal, cancel) })
				if got, _, err := work(ctx, gate, "payments.settle", `{}`); got.ran || !got.snoozed || err != nil {
					t.Errorf("got %+v and %v, want a snooze", got, err)
				}
			})
		})
	}
}
