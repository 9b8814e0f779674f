package e2e

import (
	"net/http"
	"net/url"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/domain/uptime"
	"github.com/statusportal/portal/internal/testenv"
	"github.com/statusportal/portal/internal/testenv/browser"
)

func TestReplicasStartTogetherAndShowEachOthersChanges(t *testing.T) {
	t.Parallel()
	for name, reach := range map[string]func(testing.TB, string) string{
		"directly":          func(_ testing.TB, databaseURL string) string { return databaseURL },
		"through PgBouncer": testenv.StartPgBouncer,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			database := testenv.PostgresDatabase(t)
			hook := startBackend(t)
			with := configured(`notify: [{type: slack, url: "${HOOK_URL}"}]`, "HOOK_URL="+hook.url)
			all := startReplicas(t, reach(t, database), with, with, with)
			var sockets []*socket
			for _, p := range all {
				sockets = append(sockets, p.openSocket())
			}

			all[0].change("/pause-control/activate", fields{"scope": "trading", "reason": "A break."})
			wantEqual(t, "the state that an operator reads next", all[1].operatorView().State, status.Paused)
			for _, pushes := range sockets {
				pushes.waitFor(status.Paused)
			}
			wantText(t, "another replica's page", all[2].get("/").body, "A break.")

			all[2].change("/pause-control/activate", fields{"scope": "trading", "reason": "A short break.", "expiresAt": fromNow(2 * time.Second)})
			for _, pushes := range sockets {
				pushes.waitFor(status.Operational)
			}
			for _, p := range all {
				p.waitForTriggers(status.SystemInit, status.PauseActivated, status.PauseActivated, status.PauseExpired)
			}
			testenv.WaitUntil(t, "each change was announced", func() bool { return hook.probes.Load() >= 3 })

			all.waitForLeader(database)
			for _, p := range all {
				wantEqual(t, "the exit code", p.process().Stop(syscall.SIGTERM), 0)
				wantNoText(t, "the log", p.log(), "level=WARN", "level=ERROR", "cannot check in")
				wantEqual(t, "whether it saw a pooler", strings.Contains(p.log(), "behind a pooler"), name != "directly")
			}
			wantEqual(t, "the notices", hook.probes.Load(), 3)
			wantEqual(t, "the replicas that are listed", query[string](t, database, `SELECT name FROM replicas`), []string{})
		})
	}
}

func TestAnOperatorNeedsNoStickySession(t *testing.T) {
	t.Parallel()
	// Behind a pooler no signal arrives, so nothing here can be owed to one.
	all := startReplicas(t, testenv.StartPgBouncer(t, testenv.PostgresDatabase(t)), setup{}, setup{})
	a, b := all[0], all[1]

	ada, enrolment := newOperator("ada@example.com"), browser.Start(t)
	enrolment.Visit(strings.Replace(a.setupLink(), a.address, b.address, 1))
	ada.enrol(t, enrolment)
	spent, err := send(t.Context(), http.MethodGet, a.setupLink(), "", nil)
	must(t, err)
	wantNoText(t, "the used link at the other replica", spent.body, "totp-secret")

	console := a.signIn(ada)
	console.client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	a.change("/pause-control/activate", fields{"scope": "trading", "reason": "A break."})
	wantAnswer(t, "the overview", console.at(b).get("/console"), http.StatusOK, "Resume Trading")
	wantAnswer(t, "resuming", console.post("/console/resume", url.Values{"scope": {"trading"}}), http.StatusSeeOther)
	wantAnswer(t, "the redirect", console.at(b).get("/console"), http.StatusOK, "The scope is resumed.", "All systems operational")
	wantNoText(t, "the next page", console.get("/console").body, "The scope is resumed.")

	wantAnswer(t, "a token", b.asAdmin(http.MethodGet, "/status/operator", nil), http.StatusOK)
	output(t, a.command("token", "revoke", "tests"))
	wantAnswer(t, "a revoked token", b.asAdmin(http.MethodGet, "/status/operator", nil), http.StatusUnauthorized)

	consoleURL, err := url.Parse(a.url("/console"))
	must(t, err)
	copied := console.client.Jar.Cookies(consoleURL)
	wantAnswer(t, "signing out", console.post("/console/sign-out", nil), http.StatusSeeOther)
	copied[0].Path = consoleURL.Path
	console.client.Jar.SetCookies(consoleURL, copied)
	wantAnswer(t, "a copy of the cookie", console.at(b).get("/console"), http.StatusSeeOther)
}

func TestReplicasThatDifferAreFlaggedAndUndoNothing(t *testing.T) {
	t.Parallel()
	const (
		older = `components: [{id: api, label: API}]`
		newer = `
components: [{id: api, label: API}, {id: search, label: Search}]
scopes: [{id: exports, label: Exports, impact: low}]
dependencies: [{id: index, component: search, target: "${INDEX_URL}", critical: true, interval: 1s, failAfter: 1}]`
	)
	database, index := testenv.PostgresDatabase(t), startBackend(t)
	index.broken.Store(true)
	env := "INDEX_URL=" + index.url
	all := startReplicas(t, database, configured(older, env), configured(older, env), configured(newer, env))
	old, odd := all[0], all[2]
	testenv.WaitUntil(t, "the verdict is stored", func() bool { return len(query[string](t, database, `SELECT dependency FROM dependency_health`)) == 1 })
	before := len(odd.triggers())

	old.restart()
	old.change("/pause-control/activate", fields{"scope": "exports", "reason": "A break."})
	old.change("/pause-control/resume", fields{"scope": "exports"})
	wantEqual(t, "the entries since", odd.triggers()[before:], []status.Trigger{status.PauseActivated, status.PauseResumed})
	wantEqual(t, "the verdict", odd.publicView().Components["search"].Impact, status.MajorOutage)
	wantEqual(t, "what the uptime has open for it",
		query[uptime.Condition](t, database, `SELECT shown_condition FROM uptime_components WHERE component = 'search'`), []uptime.Condition{uptime.MajorOutage})

	console := browser.Start(t)
	old.addOperator("ada@example.com", "MAINTAINER").signIn(t, console, old.url("/console"))
	console.WaitForText("Replica " + odd.name() + ": different configuration.")
	console.ClickLink("Dependencies")
	console.ClickLink("Replicas")
	console.WaitForText("Leader")
	wantText(t, "the list", console.Text("#replicas"), old.name(), all[1].name(), odd.name(), "Different configuration", "probes 1 dependency")
	console.CheckAccessibility()

	for _, p := range all[:2] {
		p.writeFile("portal.yaml", newer)
	}
	testenv.WaitUntil(t, "the flag is gone", func() bool { return !strings.Contains(console.Text("#replicas"), "Different configuration") })
	old.waitForImpact("search", status.MajorOutage)
	wantEqual(t, "the entries in the end", len(old.triggers()), before+2)
}

func TestAReplicaTakesNoWritesOnceANewerVersionHasMigrated(t *testing.T) {
	t.Parallel()
	database := testenv.PostgresDatabase(t)
	p := startReplicas(t, database, setup{})[0]
	pause := fields{"scope": "trading", "reason": "A break."}
	p.change("/pause-control/activate", pause)

	query[int64](t, database, `INSERT INTO goose_db_version (version_id, is_applied) VALUES (99999, true) RETURNING version_id`)
	testenv.WaitUntil(t, "writes are refused", func() bool {
		got := p.asAdmin(http.MethodPost, "/pause-control/activate", pause)
		return got.code == http.StatusServiceUnavailable && strings.Contains(got.body, "newer version")
	})
	wantAnswer(t, "readiness", p.get("/health/ready"), http.StatusOK)
	wantEqual(t, "the state", p.publicView().State, status.Paused)
	wantEqual(t, "the leaders", query[string](t, database, `SELECT leader_id FROM river_leader`), []string{})

	wantEqual(t, "the exit code", p.process().Stop(syscall.SIGTERM), 0)
	again := testenv.StartProcess(t, p.command("serve"))
	wantEqual(t, "the exit code of a new start", again.Wait(), 1)
	wantText(t, "its output", again.Output(), "newer version of the portal")
}
