package e2e

import (
	"cmp"
	"crypto/rand"
	"errors"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/testenv"
)

const noDatabase = "cannot reach its database"

// outageLength is how long the database is away at least, before the portal is killed.
func outageLength(t *testing.T) time.Duration {
	t.Helper()
	length, err := time.ParseDuration(cmp.Or(os.Getenv("PORTAL_TEST_OUTAGE"), "3s"))
	must(t, err)
	return length
}

func TestPortalOutlivesItsDatabase(t *testing.T) {
	t.Parallel()
	t.Run("stopped", func(t *testing.T) {
		t.Parallel()
		server := testenv.StartPostgres(t)
		testOutage(t, server.Database(t), server.Stop, server.Start)
	})
	t.Run("frozen", func(t *testing.T) {
		t.Parallel()
		server := testenv.StartPostgres(t)
		testOutage(t, server.Database(t), server.Freeze, server.Thaw)
	})
}

func testOutage(t *testing.T, database string, takeAway, bringBack func()) {
	t.Helper()
	length, api := outageLength(t), startBackend(t)
	with := api.behindAPI()
	with.postgres = database
	p := startPortal(t, with)
	staff := p.signInEveryWay()

	due := fromNow(2 * shortly)
	p.change("/pause-control/activate", fields{"scope": "trading", "reason": "A short break.", "expiresAt": due})
	before := p.change("/status/maintenance", fields{"reason": "An upgrade.", "scheduledStartAt": due, "affectedScopes": []string{"payments"}})
	pushes, stopLoad := p.openSocket(), p.startLoad(tradingIsPaused)

	takeAway()
	over := time.After(length)
	pushes.waitForView(func(view *status.PublicView) bool { return view.Stale && view.State == status.Maintenance })
	wantLifeWithoutDatabase(t, p, staff)

	api.broken.Store(true)
	p.waitForImpact("api", status.MajorOutage)
	wantText(t, "the page", p.get("/").body, "Major outage")
	api.broken.Store(false)
	p.waitForImpact("api", status.NoImpact)
	<-over
	stopLoad()

	p.restart()
	pushes, stopLoad = p.openSocket(), p.startLoad(tradingIsPaused)
	wantLifeWithoutDatabase(t, p, staff)
	wantEqual(t, "the revision that was saved", p.publicView().Revision, before.Revision)

	earliest := time.Now()
	bringBack()
	after := pushes.waitForView(func(view *status.PublicView) bool { return !view.Stale }).PublicStatus
	stopLoad()
	wantHeld(t, after, earliest, time.Now())
	wantEqual(t, "the state after the outage", after.State, status.Maintenance)
	wantAnswer(t, "/health/dependencies", p.get("/health/dependencies"), http.StatusOK, "healthy")
	wantAnswer(t, "an unknown token", p.ask(staff.unknownToken, http.MethodGet, "/status/operator", nil), http.StatusUnauthorized)

	p.change("/status/maintenance/clear", fields{})
	last := p.change("/pause-control/resume", fields{"scope": "trading"})
	wantEqual(t, "the state once all is lifted", last.State, status.Operational)
	wantEqual(t, "the history from before the outage", last.StateHistory[len(last.StateHistory)-len(before.StateHistory):], before.StateHistory)
	wantOutageInHistory(t, last.StateHistory)
}

// credentials are one of each kind.
type credentials struct {
	operator                 *operator
	console                  *session
	token, jwt, unknownToken string
}

func (p *portal) signInEveryWay() credentials {
	p.t.Helper()
	ada, token := p.addOperator("ada@example.com", "ADMIN"), p.adminToken()
	return credentials{
		operator: ada, console: p.signIn(ada), token: token, jwt: p.logIn(ada),
		unknownToken: token[:len(token)-8] + rand.Text()[:8],
	}
}

func tradingIsPaused(view *status.PublicView) error {
	if _, paused := view.Pause("trading"); !paused || view.Capabilities["tradingEnabled"] {
		return errors.New("the pause was lifted")
	}
	return nil
}

// wantLifeWithoutDatabase checks what works, and what is refused, once the window has started.
func wantLifeWithoutDatabase(t *testing.T, p *portal, staff credentials) {
	t.Helper()
	view := p.publicView()
	wantEqual(t, "stale", view.Stale, true)
	wantEqual(t, "the state", view.State, status.Maintenance)
	wantEqual(t, "the impact on the database", view.Components["database"].Impact, status.MajorOutage)
	must(t, tradingIsPaused(&view))
	wantAnswer(t, "/health/ready", p.get("/health/ready"), http.StatusOK)
	wantAnswer(t, "/health/dependencies", p.get("/health/dependencies"), http.StatusServiceUnavailable, "unavailable")

	for kind, bearer := range map[string]string{"a token": staff.token, "a JWT": staff.jwt} {
		for route, text := range map[string]string{
			"/status/operator": "A short break.",
			diagnosticsRoute:   `"id":"store","state":"unavailable"`,
			"/metrics":         "portal_stale 1",
		} {
			wantAnswer(t, route+" with "+kind, p.ask(bearer, http.MethodGet, route, nil), http.StatusOK, text)
		}
		write := p.ask(bearer, http.MethodPost, "/pause-control/resume", fields{"scope": "trading"})
		wantUnavailable(t, "a write with "+kind, write)
	}
	wantAnswer(t, "the overview", staff.console.get("/console"), http.StatusOK, noDatabase, "A short break.")
	wantAnswer(t, "the dependencies", staff.console.get("/console/dependencies"), http.StatusOK, "dependency-store")
	write := staff.console.post("/console/resume", url.Values{"scope": {"trading"}})
	wantAnswer(t, "a write in the console", write, http.StatusServiceUnavailable, noDatabase)

	_, signIn := p.trySignIn(staff.operator)
	wantAnswer(t, "a sign-in", signIn, http.StatusServiceUnavailable, noDatabase)
	wantUnavailable(t, "a login", p.tryLogIn(staff.operator))
	wantUnavailable(t, "an unknown token", p.ask(staff.unknownToken, http.MethodGet, "/status/operator", nil))
}

func wantUnavailable(t *testing.T, what string, got answer) {
	t.Helper()
	wantAnswer(t, what, got, http.StatusServiceUnavailable, noDatabase)
	if got.header.Get("Retry-After") == "" {
		t.Errorf("the answer to %s has no Retry-After", what)
	}
}

// wantHeld checks that the pause ends five minutes after a recovery that lay between two times.
func wantHeld(t *testing.T, view *status.PublicView, earliest, latest time.Time) {
	t.Helper()
	pause, _ := view.Pause("trading")
	if pause.ExpiresAt == nil {
		t.Fatalf("after the outage, the pauses are %+v", view.PausedScopes)
	}
	if from := pause.ExpiresAt.Add(-5 * time.Minute); from.Before(earliest) || from.After(latest) {
		t.Errorf("the pause ends at %v, though the database came back between %v and %v", pause.ExpiresAt, earliest, latest)
	}
}

// wantOutageInHistory checks that each entry follows from the one before, and that one outage is among them.
func wantOutageInHistory(t *testing.T, history []status.EntryView) {
	t.Helper()
	var summaries string
	for i, entry := range slices.Backward(history[:len(history)-1]) {
		if previous := history[i+1]; entry.FromState != previous.ToState || entry.ChangedAt.Before(previous.ChangedAt) {
			t.Errorf("the history breaks between\n%+v and\n%+v", previous, entry)
		}
		summaries += string(entry.Trigger) + ": " + entry.PublicSummary + "\n"
	}
	for text, want := range map[string]int{
		"lost its database": 1, "has its database back": 1, "held for five minutes": 1,
		string(status.MaintenanceEnabled): 1, string(status.PauseExpired): 0,
	} {
		if got := strings.Count(summaries, text); got != want {
			t.Errorf("the history has %q %d times, want %d:\n%s", text, got, want, summaries)
		}
	}
}
