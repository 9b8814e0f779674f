package snapshot_test

import (
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/redact"
	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/domain/uptime"
	"github.com/statusportal/portal/internal/hub"
	"github.com/statusportal/portal/internal/snapshot"
	"github.com/statusportal/portal/views"
)

// A replica publishes facts at a time that the test sets.
type replica struct {
	*snapshot.Publisher

	catalog *status.Catalog
	t       *testing.T
	hub     *hub.Hub
	facts   status.Facts
	now     time.Time
}

func newReplica(t *testing.T) *replica {
	t.Helper()
	r := &replica{t: t, hub: new(hub.Hub), now: time.Date(2030, 1, 1, 9, 0, 0, 0, time.UTC)}
	site := &views.Site{Title: "Acme", Zone: time.UTC, Base: &url.URL{Scheme: "https", Host: "status.example"}}
	r.catalog = status.BuiltinCatalog()
	r.Publisher = snapshot.NewPublisher(site, r.hub, slog.New(slog.NewTextHandler(t.Output(), nil)))
	if r.Current() != nil {
		t.Fatal("there is a snapshot before the first status")
	}
	r.apply(status.Reconcile{})
	return r
}

func (r *replica) apply(change status.Change) *snapshot.Snapshot {
	r.t.Helper()
	outcome, err := status.Apply(r.catalog, r.facts, change, access.Host(), r.now)
	must(r.t, err)
	r.facts = outcome.Facts
	return r.tick(0)
}

func (r *replica) tick(by time.Duration) *snapshot.Snapshot {
	r.now = r.now.Add(by)
	r.Publish(&status.Situation{Catalog: r.catalog, Facts: r.facts, Public: status.Resolve(r.catalog, r.facts, r.now)}, uptime.Ledger{})
	return r.Current()
}

func (r *replica) maintain(reason string) *snapshot.Snapshot {
	r.t.Helper()
	return r.apply(status.SetMaintenance{Reason: redact.New(redact.Known{}).Redact(reason), EndsAt: r.now.Add(time.Minute)})
}

func pageOf(tb testing.TB, s *snapshot.Snapshot) *snapshot.Resource {
	tb.Helper()
	page, err := s.Page()
	must(tb, err)
	return page
}

func (r *replica) etags(s *snapshot.Snapshot) [3]string {
	return [3]string{etagOf(s.Status), etagOf(s.Banner), etagOf(pageOf(r.t, s))}
}

func TestATickMovesTheCountdownAndNothingElse(t *testing.T) {
	r := newReplica(t)
	before, after := r.maintain("Upgrade"), r.tick(time.Second)
	if r.etags(after) != r.etags(before) {
		t.Errorf("the ETags went from %q to %q", r.etags(before), r.etags(after))
	}
	if pageOf(t, after) != pageOf(t, before) {
		t.Error("the page was rendered again")
	}
	answer := get(after.Status)
	if answer.Code != 503 || answer.Header().Get("Retry-After") != "59" || !strings.Contains(answer.Body.String(), `"generatedAt":"2030-01-01T09:00:01Z"`) {
		t.Errorf("the status is %d with %v: %s", answer.Code, answer.Header(), answer.Body)
	}
	if banner := get(after.Banner).Body.String(); !strings.Contains(banner, `"retryAfterSeconds":59`) {
		t.Errorf("the banner is %s", banner)
	}
}

func TestNewContentGetsNewETags(t *testing.T) {
	for name, change := range map[string]func(*replica) *snapshot.Snapshot{
		"other words":        func(r *replica) *snapshot.Snapshot { return r.maintain("Repair") },
		"an end that passes": func(r *replica) *snapshot.Snapshot { return r.tick(time.Minute) },
	} {
		r := newReplica(t)
		before := r.etags(r.maintain("Upgrade"))
		for i, after := range r.etags(change(r)) {
			if after == before[i] {
				t.Errorf("%s: resource %d keeps its ETag", name, i)
			}
		}
	}
}

func TestThePageSaysWhenItIsStale(t *testing.T) {
	r := newReplica(t)
	r.facts.Stale = true
	if page := get(pageOf(t, r.tick(0))).Body.String(); !strings.Contains(page, "cannot be updated") {
		t.Errorf("the page is %s", page)
	}
}

func TestReplicasAgreeOnETags(t *testing.T) {
	one, other := newReplica(t), newReplica(t)
	one.maintain("Upgrade")
	other.facts = one.facts
	if got, want := other.etags(other.tick(7*time.Second)), one.etags(one.Current()); got != want {
		t.Errorf("one has %q and the other %q", want, got)
	}
}

// connect returns a function that reads the next message of a new socket.
func (r *replica) connect() func() status.StateChanged {
	r.t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if err := r.hub.Accept(websocket.Upgrader{}, w, request, nil, func() {}); err != nil {
			r.t.Error(err)
		}
	}))
	r.t.Cleanup(server.Close)
	conn, answer, err := new(websocket.Dialer).DialContext(r.t.Context(), "ws"+strings.TrimPrefix(server.URL, "http"), nil)
	must(r.t, err)
	must(r.t, answer.Body.Close())
	r.t.Cleanup(func() { _ = conn.Close() })
	must(r.t, conn.SetReadDeadline(time.Now().Add(20*time.Second)))
	return func() status.StateChanged {
		var update status.Update
		must(r.t, conn.ReadJSON(&update))
		return update.Payload
	}
}

func TestSocketsHearOfChangesAndNotOfTicks(t *testing.T) {
	r := newReplica(t)
	check := func(got status.StateChanged, previous, current status.State) {
		t.Helper()
		if got.PreviousState != previous || got.CurrentState != current || !got.PublicStatus.GeneratedAt.Equal(r.now) {
			t.Errorf("got %s to %s at %v, want %s to %s at %v", got.PreviousState, got.CurrentState, got.PublicStatus.GeneratedAt, previous, current, r.now)
		}
	}
	early := r.connect()
	check(early(), status.Operational, status.Operational)
	r.maintain("Upgrade")
	check(early(), status.Operational, status.Maintenance)

	r.tick(time.Second)
	check(r.connect()(), status.Maintenance, status.Maintenance)
	r.tick(time.Minute)
	check(early(), status.Maintenance, status.Operational)
}
