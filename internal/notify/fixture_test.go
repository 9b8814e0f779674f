package notify_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/mail"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/domain/redact"
	"github.com/statusportal/portal/domain/sigobserve"
	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/domain/uptime"
	"github.com/statusportal/portal/internal/config"
	"github.com/statusportal/portal/internal/jobs"
	"github.com/statusportal/portal/internal/notify"
	"github.com/statusportal/portal/internal/service"
	"github.com/statusportal/portal/internal/store"
	"github.com/statusportal/portal/internal/store/storetest"
	"github.com/statusportal/portal/internal/testenv"
	"github.com/statusportal/portal/internal/vault"
	"github.com/statusportal/portal/views"
)

func TestMain(m *testing.M) { testenv.Main(m) }

const baseURL = "https://example.test/ops/status"

var admin = access.Caller{Actor: access.Actor{ID: "user_1", Name: "admin@example.test", Role: access.Admin}}

// A portal is a service, a notifier and its jobs, on a real database.
type portal struct {
	*notify.Notifier

	tb      testing.TB
	store   *store.Store
	service *service.Service
	setup   notify.Setup
	// ahead is how far the clock runs ahead.
	ahead      atomic.Int64
	signatures atomic.Int64
	jobs       *jobs.Runner
}

// newPortal returns one whose jobs wait for [portal.run].
func newPortal(tb testing.TB, open storetest.Opener, notices config.Notices) *portal {
	tb.Helper()
	base, err := url.Parse(baseURL)
	must(tb, err)
	keys, err := vault.New(strings.Repeat("k", 32))
	must(tb, err)
	zone, err := time.LoadLocation("Asia/Kolkata")
	must(tb, err)
	catalog := status.BuiltinCatalog()
	catalog.Dependencies = []status.Dependency{{ID: "orders-db", Component: "api", Criticality: status.Optional}}
	logger := slog.New(slog.DiscardHandler)
	redactor := redact.New(redact.Known{Secrets: notices.Secrets()})

	p := &portal{tb: tb, store: open()}
	p.setup = notify.Setup{Notices: notices, Catalog: catalog, Site: &views.Site{Title: "Acme", Base: base, Zone: zone}}
	runner, err := jobs.New(jobs.Options{Store: p.store, Logger: logger, Place: fmt.Sprintf("%p", p)})
	p.jobs = runner
	must(tb, err)
	p.Notifier, err = notify.New(notify.Options{
		Store: p.store, Jobs: runner, Vault: keys, Setup: p.setup, Logger: logger,
		Redactor: func() *redact.Redactor { return redactor },
		Now:      p.now,
		Observer: sigobserve.ObserverFunc(func(event sigobserve.Event) {
			if event.Op == sigobserve.OpSign {
				p.signatures.Add(1)
			}
		}),
	})
	must(tb, err)
	p.service = service.New(service.Options{
		Store: p.store, Setup: service.Setup{Catalog: catalog, Zone: zone}, Vault: keys, Logger: logger,
		Redactor:    func([]string) *redact.Redactor { return redactor },
		Publish:     func(*status.Situation, uptime.Ledger) {},
		Diagnostics: func() []status.Diagnostic { return []status.Diagnostic{{ID: "orders-db"}} },
		Prepare:     runner.Prepare, Announce: p.Announce, Now: p.now,
	})
	must(tb, p.service.Start(tb.Context()))
	return p
}

func (p *portal) now() time.Time { return time.Now().Add(time.Duration(p.ahead.Load())) }

func (p *portal) run() *portal {
	var running sync.WaitGroup
	running.Go(func() { p.jobs.Run(p.tb.Context()) })
	running.Go(func() { _ = p.service.Run(p.tb.Context()) })
	p.tb.Cleanup(running.Wait)
	return p
}

func startPortal(tb testing.TB, notices config.Notices) *portal {
	tb.Helper()
	return newPortal(tb, storetest.SQLite(tb), notices).run()
}

func (p *portal) submit(request service.Request) *status.Situation {
	p.tb.Helper()
	situation, err := p.service.Submit(p.tb.Context(), admin, request)
	must(p.tb, err)
	return situation
}

func (p *portal) write(request service.IncidentRequest) (id string) {
	p.tb.Helper()
	result, err := p.service.WriteIncident(p.tb.Context(), admin, request)
	must(p.tb, err)
	return result.ID
}

func (p *portal) open(title string, components ...string) (id string) {
	p.tb.Helper()
	return p.write(service.OpenIncident{Title: title, Message: "We are looking into it.", Impact: "minor", Components: components})
}

func (p *portal) update(id, status, message string) {
	p.tb.Helper()
	p.write(service.UpdateIncident{ID: id, IncidentUpdate: service.IncidentUpdate{Status: status, Message: message}})
}

func (p *portal) deliveries(state store.DeliveryState) []store.Delivery {
	p.tb.Helper()
	deliveries, err := p.Deliveries(p.tb.Context(), state, store.Page{Size: 1000})
	must(p.tb, err)
	return deliveries
}

// settle waits until no delivery is pending.
func (p *portal) settle() {
	p.tb.Helper()
	testenv.WaitUntil(p.tb, "nothing is pending", func() bool { return len(p.deliveries(store.DeliveryPending)) == 0 })
}

func (p *portal) enlist(count int) []string {
	p.tb.Helper()
	addresses := make([]string, count)
	for i := range addresses {
		addresses[i] = fmt.Sprintf("reader%d@example.test", i)
	}
	must(p.tb, p.Enlist(p.tb.Context(), addresses))
	return addresses
}

// startHeldSMTP closes reached at the first mail, and takes none until release is closed.
func startHeldSMTP(tb testing.TB) (server *testenv.SMTP, reached, release chan struct{}) {
	tb.Helper()
	reached, release = make(chan struct{}), make(chan struct{})
	arrive := sync.OnceFunc(func() { close(reached) })
	server = testenv.StartSMTP(tb, testenv.SMTPOptions{Answer: func(string) int {
		arrive()
		<-release
		return 0
	}})
	return server, reached, release
}

func through(server *testenv.SMTP, channels ...config.Channel) config.Notices {
	email := &config.Email{Host: server.Host, Port: server.Port, From: mail.Address{Address: "status@example.test"}}
	return config.Notices{Email: email, Channels: channels}
}

func to(channels ...config.Channel) config.Notices { return config.Notices{Channels: channels} }

// A receiver is the far end of a channel.
type receiver struct {
	url string

	mu    sync.Mutex
	calls []call
}

type call struct {
	at     time.Time
	header http.Header
	body   []byte
	// Type and Data are a webhook's, and Text is Slack's.
	Type, Text string
	Data       map[string]any
}

// newReceiver answers its nth call, counted from one, as told; or with a nil answer, 200.
func newReceiver(tb testing.TB, answer func(nth int, w http.ResponseWriter, r *http.Request)) *receiver {
	tb.Helper()
	r := new(receiver)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		got := call{at: time.Now(), header: request.Header}
		got.body, _ = io.ReadAll(request.Body)
		if err := json.Unmarshal(got.body, &got); err != nil {
			tb.Errorf("the body %q is no JSON: %v", got.body, err)
		}
		r.mu.Lock()
		r.calls = append(r.calls, got)
		nth := len(r.calls)
		r.mu.Unlock()
		if answer != nil {
			answer(nth, w, request)
		}
	}))
	tb.Cleanup(server.Close)
	r.url = server.URL + "/hooks/hushhush"
	return r
}

func (r *receiver) as(kind config.ChannelType) config.Channel {
	return config.Channel{Type: kind, URL: config.NewSecret(r.url)}
}

func (r *receiver) all() []call {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.calls)
}

// events leaves out the changes of state.
func (r *receiver) events() (types []string) {
	for _, got := range r.all() {
		if got.Type != "status.state_changed" {
			types = append(types, got.Type)
		}
	}
	return types
}

func subjects(mails []testenv.Mail) (all []string) {
	for _, m := range mails {
		all = append(all, m.Subject)
	}
	return all
}

func in(duration time.Duration) *string { return new(time.Now().Add(duration).Format(time.RFC3339)) }

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatalf("unexpected error: %v (cause: %v)", err, errors.Unwrap(err))
	}
}

func want[T any](tb testing.TB, what string, got, wanted T) {
	tb.Helper()
	if diff := cmp.Diff(wanted, got, cmpopts.EquateEmpty()); diff != "" {
		tb.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func wantCode(tb testing.TB, what string, err error, code fault.Code) {
	tb.Helper()
	want(tb, what, fault.CodeOf(err), code)
}

func wantText(tb testing.TB, text string, parts ...string) {
	tb.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			tb.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

func wantNoText(tb testing.TB, text string, parts ...string) {
	tb.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			tb.Errorf("%q is in:\n%s", part, text)
		}
	}
}

func (p *portal) openQuietly() (id string) {
	p.tb.Helper()
	return p.write(service.OpenIncident{Title: "Quiet", Message: "Hush.", Impact: "minor", Notify: new(false)})
}
