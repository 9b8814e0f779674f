package e2e

import (
	"net/http"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/testenv"
)

func (p *portal) metrics() string {
	p.t.Helper()
	got := p.asAdmin(http.MethodGet, "/metrics", nil)
	wantAnswer(p.t, "/metrics", got, http.StatusOK)
	return got.body
}

// samples returns the value of each series, by its name and labels.
func samples(t *testing.T, metrics string) map[string]float64 {
	t.Helper()
	values := map[string]float64{}
	for line := range strings.Lines(metrics) {
		if i := strings.LastIndex(line, " "); !strings.HasPrefix(line, "#") {
			value, err := strconv.ParseFloat(strings.TrimSpace(line[i:]), 64)
			must(t, err)
			values[line[:i]] = value
		}
	}
	return values
}

func promtool(t *testing.T, args ...string) *exec.Cmd {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), testenv.Program(t, "promtool"), args...)
	cmd.Dir = filepath.Join(moduleRoot, "examples", "prometheus")
	return cmd
}

func TestMetricsDescribeThePortal(t *testing.T) {
	t.Parallel()
	api := startBackend(t)
	api.broken.Store(true)
	p := startPortal(t, api.behindAPI())
	wantAnswer(t, "a visitor's scrape", p.get("/metrics"), http.StatusUnauthorized)
	p.waitForImpact("api", status.MajorOutage)
	end := fromNow(time.Hour)
	p.change("/pause-control/activate", fields{"scope": "trading", "reason": "A break.", "expiresAt": end})
	view := p.change("/status/maintenance", fields{"reason": "An upgrade.", "estimatedEndAt": end, "affectedScopes": []string{"payments"}})
	p.openSocket().next()

	const pauseEnd = `portal_lock_end_timestamp_seconds{id="trading",kind="pause"}`
	windowEnd := `portal_lock_end_timestamp_seconds{id="` + view.MaintenanceWindows[0].ID + `",kind="maintenance"}`
	metrics := p.metrics()
	values := samples(t, metrics)
	for series, want := range map[string]float64{
		`portal_state{state="maintenance"}`:                          1,
		`portal_state{state="operational"}`:                          0,
		`portal_component_state{component="trading",state="paused"}`: 1,
		`portal_component_impact{component="api"}`:                   3,

		`portal_dependency_state{criticality="critical",dependency="backend",state="unavailable"}`: 1,
		`portal_dependency_state{criticality="critical",dependency="store",state="healthy"}`:       1,

		"portal_sockets":  1,
		"portal_stale":    0,
		"portal_revision": float64(view.Revision),
		pauseEnd:          float64(end.Unix()),
		windowEnd:         float64(end.Unix()),
	} {
		if got, found := values[series]; !found || got != want {
			t.Errorf("%s is %v (found: %t), want %v", series, got, found, want)
		}
	}
	for _, series := range []string{`portal_dependency_latency_seconds{dependency="backend"}`, "portal_probe_duration_seconds_count"} {
		if values[series] <= 0 {
			t.Errorf("%s is %v, want more than 0", series, values[series])
		}
	}

	p.change("/pause-control/resume", fields{"scope": "trading"})
	wantNoText(t, "the metrics once resumed", p.metrics(), pauseEnd)

	lint := promtool(t, "check", "metrics")
	lint.Stdin = strings.NewReader(metrics)
	wantEqual(t, "what promtool finds", output(t, lint), "")
}

func TestAlertRules(t *testing.T) {
	t.Parallel()
	must(t, dependOnSources())
	wantText(t, "the check of the rules", output(t, promtool(t, "check", "rules", "alerts.yml")), "SUCCESS")
	wantText(t, "the test of the rules", output(t, promtool(t, "test", "rules", "alerts_test.yml")), "SUCCESS")
}
