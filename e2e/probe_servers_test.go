package e2e

import (
	"net/http"
	"net/url"
	"slices"
	"testing"

	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/testenv"
)

// A server is a real one that a test can take away in two ways.
type server interface {
	Stop()
	Start()
	Freeze()
	Thaw()
}

func TestCacheFollowsRedis(t *testing.T) {
	t.Parallel()
	redis := testenv.StartRedis(t)
	p := startPortal(t, setup{env: []string{"REDIS_URL=" + redis.URL()}})

	wantComponentToFollow(t, p, "cache", redis, status.DegradedPerformance)
	wantPasswordKept(t, p, redis.URL())
}

func TestComponentFollowsPostgreSQL(t *testing.T) {
	t.Parallel()
	postgres := testenv.StartPostgres(t)
	database := postgres.Database(t)
	p := startPortal(t, configured(`
dependencies:
  - {id: payments, component: payments, target: "${LEDGER_URL}", critical: true, interval: 1h, timeout: 2s}
`, "LEDGER_URL="+database))

	wantComponentToFollow(t, p, "payments", postgres, status.MajorOutage)
	wantPasswordKept(t, p, database)
}

// wantComponentToFollow stops and then freezes the server behind the component
// and dependency with an id. Refreshes stand in for the wait between probes.
func wantComponentToFollow(t *testing.T, p *portal, id string, behind server, impact status.Impact) {
	t.Helper()
	probeUntil := func(state status.DependencyState) (found status.Diagnostic) {
		testenv.WaitUntil(t, id+" is "+string(state), func() bool {
			found = p.refresh()[id]
			return found.State == state
		})
		return found
	}
	pushes := p.openSocket()
	wantEqual(t, "the first error", p.refresh()[id].Error, nil)

	for _, failure := range []struct {
		begin, end func()
		hint       string
	}{
		{behind.Stop, behind.Start, "Nothing listens on that port"},
		{behind.Freeze, behind.Thaw, "did not answer in time"},
	} {
		failure.begin()
		wantText(t, "the remediation", probeUntil(status.Unavailable).Remediation, failure.hint)
		component := pushes.waitFor(status.Degraded).PublicStatus.Components[id]
		wantEqual(t, "the component's state", component.State, status.Degraded)
		wantEqual(t, "the component's impact", component.Impact, impact)
		wantAnswer(t, "/health/ready", p.get("/health/ready"), http.StatusOK)

		failure.end()
		wantEqual(t, "the remediation once healthy", probeUntil(status.Healthy).Remediation, "")
		wantEqual(t, "the component once healthy", pushes.waitFor(status.Operational).PublicStatus.Components[id].State, status.Operational)
	}

	changes := slices.Repeat([]status.Trigger{status.DependencyHealthChange}, 4)
	p.waitForTriggers(append([]status.Trigger{status.SystemInit}, changes...)...)
}

func wantPasswordKept(t *testing.T, p *portal, target string) {
	t.Helper()
	parsed, err := url.Parse(target)
	must(t, err)
	password, _ := parsed.User.Password()
	wantNoText(t, "the log", p.log(), password)
	wantNoText(t, "what is stored", p.stored(), password)
}
