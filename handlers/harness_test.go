package handlers_test

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"log/slog"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/redact"
	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/handlers"
	"github.com/statusportal/portal/internal/auth"
	"github.com/statusportal/portal/internal/config"
	"github.com/statusportal/portal/internal/fleet"
	"github.com/statusportal/portal/internal/hub"
	"github.com/statusportal/portal/internal/metrics"
	"github.com/statusportal/portal/internal/notify"
	"github.com/statusportal/portal/internal/probe"
	"github.com/statusportal/portal/internal/ratelimit"
	"github.com/statusportal/portal/internal/replica"
	"github.com/statusportal/portal/internal/service"
	"github.com/statusportal/portal/internal/snapshot"
	"github.com/statusportal/portal/internal/store"
	"github.com/statusportal/portal/internal/store/storetest"
	"github.com/statusportal/portal/internal/testenv"
	"github.com/statusportal/portal/internal/vault"
	"github.com/statusportal/portal/static"
	"github.com/statusportal/portal/views"
)

func TestMain(m *testing.M) { testenv.Main(m) }

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatalf("unexpected error: %v (cause: %v)", err, errors.Unwrap(err))
	}
}

// A setup is how a test's portal differs from one with no configuration.
type setup struct {
	// base is http://portal.test if empty.
	base      string
	configure func(*config.Config)
	// open is a new SQLite file if nil.
	open storetest.Opener
	// unstarted leaves the portal without a status.
	unstarted bool
}

// A portal is the whole server but its listener and its background loops, of which only the probes run.
type portal struct {
	fleet     *fleet.Fleet
	notifier  *notify.Notifier
	tb        testing.TB
	site      *views.Site
	store     *store.Store
	auth      *auth.Service
	service   *service.Service
	snapshots *snapshot.Publisher
	hub       *hub.Hub
	probes    *probe.Runner
	// refusal is why the last reload failed.
	refusal *string
	handler http.Handler
	// stop begins the shutdown.
	stop func()
}

// newPortal wires the parts as cmd/portal does.
func newPortal(tb testing.TB, with setup) *portal {
	tb.Helper()
	cfg := config.Default()
	if with.configure != nil {
		with.configure(cfg)
	}
	if with.base == "" {
		with.base = "http://portal.test"
	}
	if with.open == nil {
		with.open = storetest.SQLite(tb)
	}
	base, err := url.Parse(with.base)
	must(tb, err)
	keys, err := vault.New(rand.Text() + rand.Text())
	must(tb, err)
	ctx, stop := context.WithCancel(tb.Context())
	logger := slog.New(slog.NewTextHandler(tb.Output(), &slog.HandlerOptions{Level: slog.LevelError}))
	redactor := redact.New(cfg.Known)

	p := &portal{tb: tb, store: with.open(), hub: new(hub.Hub), stop: stop}
	p.site = &views.Site{Title: cfg.Page.Title, Homepage: cfg.Page.Homepage, Zone: cfg.Page.Zone, Base: base, TakesSubscribers: cfg.Notices.HasEmail()}
	if logo := cfg.Page.Logo; logo != nil {
		p.site.Logo = new(static.NewFile(logo.Content, logo.MediaType))
	}
	p.auth = auth.New(auth.Options{
		Store: p.store, Vault: keys, Issuer: cfg.Page.Title, Logger: logger, CheapHashing: true,
		Known: func() redact.Known { return cfg.Known },
		After: func(time.Duration) <-chan time.Time { return time.After(0) },
	})
	p.snapshots = snapshot.NewPublisher(p.site, p.hub, logger)
	p.probes = probe.NewRunner(probe.Options{OnChange: func(id string, state status.DependencyState) { p.service.ObserveHealth(id, state) }})
	notifier, announce := p.newNotifier(cfg, keys, logger)
	p.service = service.New(service.Options{
		Announce: announce,
		Store:    p.store, StoreTarget: "the test's database", Setup: service.Setup{Catalog: cfg.Catalog, Zone: cfg.Page.Zone}, BaseURL: base.String(),
		Vault: keys, Diagnostics: p.probes.Diagnostics, Publish: p.snapshots.Publish, Logger: logger,
		Redactor: func(operatorAddresses []string) *redact.Redactor {
			known := cfg.Known
			known.Addresses = operatorAddresses
			return redact.New(known)
		},
	})
	p.fleet, p.notifier = p.newFleet(cfg, logger), notifier
	p.handler, err = handlers.New(handlers.Options{
		Replica: replica.New(replica.Options{Store: p.store, Service: p.service, Probes: p.probes, Logger: logger}),
		Fleet:   p.fleet, Notifier: p.notifier, Archive: p.newArchive(),
		Config: cfg, Site: p.site, Service: p.service, Auth: p.auth, Snapshots: p.snapshots, Hub: p.hub,
		Probes: p.probes, Sockets: new(ratelimit.Sockets), ConfigRefusal: func() *string { return p.refusal },
		Metrics:   metrics.New(metrics.Sources{Situation: p.service.Situation, Sockets: p.hub.Len, ConfigValid: func() bool { return true }}),
		Redactor:  func() *redact.Redactor { return redactor },
		CookieKey: keys.Key("session cookie"), Stopping: ctx.Done(), Logger: logger,
	})
	must(tb, err)

	must(tb, p.auth.Prepare(ctx))
	if !with.unstarted {
		must(tb, p.service.Start(ctx))
		p.probes.Configure(cfg.Dependencies, nil)
		var running sync.WaitGroup
		running.Go(func() { p.probes.Run(ctx) })
		tb.Cleanup(running.Wait)
	}
	return p
}

// host is the caller of a command on the portal's host.
func host() access.Caller { return access.Caller{Actor: access.Host()} }

// token returns a new API token.
func (p *portal) token(role access.Role) string {
	p.tb.Helper()
	tokens, err := p.auth.Tokens(p.tb.Context(), host())
	must(p.tb, err)
	_, secret, err := p.auth.CreateToken(p.tb.Context(), host(), "robot "+string(rune('a'+len(tokens))), role, 0)
	must(p.tb, err)
	return secret
}

// An operator is an account as its owner knows it.
type operator struct {
	auth.SecondFactor

	email, password string
}

func (p *portal) addOperator(email string, role access.Role) *operator {
	p.tb.Helper()
	added := &operator{email: email, password: rand.Text()}
	var err error
	added.SecondFactor, err = p.auth.AddUser(p.tb.Context(), host(), email, role, added.password)
	must(p.tb, err)
	return added
}

// nextCode spends a recovery code, as a second TOTP code would take half a minute.
func (o *operator) nextCode() string {
	code := o.RecoveryCodes[0]
	o.RecoveryCodes = o.RecoveryCodes[1:]
	return code
}

// credentials returns a sign-in form that works once.
func (o *operator) credentials() url.Values {
	return url.Values{"email": {o.email}, "password": {o.password}, "code": {o.nextCode()}}
}

// signIn returns the cookies of a browser in which the operator has signed in.
func (p *portal) signIn(o *operator) http.CookieJar {
	p.tb.Helper()
	jar := newJar()
	got := p.do(request{path: p.site.Path("/console/sign-in"), form: o.credentials(), jar: jar})
	if got.status != http.StatusSeeOther {
		p.tb.Fatalf("signing in: status %d\n%s", got.status, got.body)
	}
	return jar
}

// signedIn is signIn for a new operator, such as admin@example.com.
func (p *portal) signedIn(role access.Role) http.CookieJar {
	p.tb.Helper()
	return p.signIn(p.addOperator(strings.ToLower(string(role))+"@example.com", role))
}

func newJar() http.CookieJar {
	jar, _ := cookiejar.New(nil) // It never fails.
	return jar
}

type headers map[string]string

// A request needs only a path, which includes any sub-path.
type request struct {
	// method is POST with a body or a form, and otherwise GET, if empty.
	method, path string
	body         string
	form         url.Values
	headers      headers
	token        string
	// jar sends and keeps cookies as a browser does.
	jar http.CookieJar
	// peer is an address and a port.
	peer string
}

type response struct {
	status int
	header http.Header
	body   string
}

// do serves a request, and follows no redirect.
func (p *portal) do(r request) response {
	sent, recorder := p.newRequest(r), httptest.NewRecorder()
	address := *sent.URL
	sent.URL.Scheme, sent.URL.Host = "", ""
	p.handler.ServeHTTP(recorder, sent)

	result := recorder.Result()
	defer result.Body.Close()
	if r.jar != nil {
		r.jar.SetCookies(&address, result.Cookies())
	}
	return response{status: result.StatusCode, header: result.Header, body: recorder.Body.String()}
}

func (p *portal) newRequest(r request) *http.Request {
	if r.method == "" && (r.body != "" || r.form != nil) {
		r.method = http.MethodPost
	}
	sent := httptest.NewRequest(r.method, p.origin()+r.path, strings.NewReader(r.body+r.form.Encode()))
	if r.form != nil {
		sent.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	}
	if r.token != "" {
		sent.Header.Set("Authorization", "Bearer "+r.token)
	}
	for name, value := range r.headers {
		sent.Header.Set(name, value)
	}
	if rewritten := r.headers["Host"]; rewritten != "" {
		sent.Host = rewritten
	}
	if r.peer != "" {
		sent.RemoteAddr = r.peer
	}
	if r.jar != nil {
		for _, cookie := range r.jar.Cookies(sent.URL) {
			sent.AddCookie(cookie)
		}
	}
	return sent
}

func (p *portal) origin() string { return p.site.Base.Scheme + "://" + p.site.Base.Host }

// A want is what a response must be like.
type want struct {
	status int
	// has must appear in the body, and lacks must not.
	has, lacks []string
	// headers must have exactly these values. An empty one must be absent.
	headers headers
}

func (r response) check(tb testing.TB, w want) response {
	tb.Helper()
	if r.status != w.status {
		tb.Errorf("status %d, want %d\n%s", r.status, w.status, r.body)
		return r
	}
	if missing := slices.DeleteFunc(slices.Clone(w.has), r.contains); len(missing) > 0 {
		tb.Errorf("the body lacks %q\n%s", missing, r.body)
	}
	if i := slices.IndexFunc(w.lacks, r.contains); i >= 0 {
		tb.Errorf("the body has %q\n%s", w.lacks[i], r.body)
	}
	for name, value := range w.headers {
		if got := strings.Join(r.header.Values(name), ", "); got != value {
			tb.Errorf("%s is %q, want %q", name, got, value)
		}
	}
	return r
}

func (r response) contains(text string) bool { return strings.Contains(r.body, text) }

func (r response) decode(tb testing.TB, into any) {
	tb.Helper()
	must(tb, json.Unmarshal([]byte(r.body), into))
}

type row struct {
	name string
	request
	want
}

// run serves the rows in order, so each sees what those before it changed.
func (p *portal) run(t *testing.T, rows []row) {
	t.Helper()
	for _, r := range rows {
		t.Run(r.name, func(t *testing.T) {
			t.Helper()
			p.do(r.request).check(t, r.want)
		})
	}
}

func texts(all ...string) []string { return all }
