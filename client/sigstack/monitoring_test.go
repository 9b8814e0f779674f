package sigstack_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/statusportal/portal/internal/testenv"
)

const (
	rulesFile     = "../../examples/prometheus/signature_alerts.yml"
	rulesTestFile = "../../examples/prometheus/signature_alerts_test.yml"
	dashboardFile = "../../examples/grafana/signatures.json"
)

func read(t *testing.T, path string) []byte {
	t.Helper()
	content, err := os.ReadFile(path)
	must(t, err)
	return content
}

func promtool(t *testing.T, stdin string, args ...string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), testenv.Program(t, "promtool"), args...)
	cmd.Stdin = strings.NewReader(stdin)
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Errorf("promtool %s: %v\n%s", strings.Join(args, " "), err, output)
	}
}

// wantExported checks that queries name at least one metric, and only those that exist.
func wantExported(t *testing.T, queries string) {
	t.Helper()
	exported := scrape(busyRegistry(t))
	names := regexp.MustCompile(`identity_\w+`).FindAllString(queries, -1)
	if len(names) == 0 {
		t.Errorf("no metric in %q", queries)
	}
	for _, name := range names {
		if !strings.Contains(exported, "\n"+name+"{") {
			t.Errorf("%s is not exported", name)
		}
	}
}

func TestPromtoolAcceptsTheMetrics(t *testing.T) {
	t.Parallel()
	promtool(t, scrape(busyRegistry(t)), "check", "metrics")
}

func TestAlertRules(t *testing.T) {
	t.Parallel()
	wantExported(t, string(read(t, rulesFile)))
	read(t, rulesTestFile) // the test cache sees only the files that this process opens
	promtool(t, "", "check", "rules", rulesFile)
	promtool(t, "", "test", "rules", rulesTestFile)
}

func TestTheDashboardQueriesMetricsThatExist(t *testing.T) {
	t.Parallel()
	var dashboard struct {
		Panels     []struct{ Targets []struct{ Expr string } }
		Templating struct {
			List []struct{ Type, Query string }
		}
	}
	must(t, json.Unmarshal(read(t, dashboardFile), &dashboard))

	var queries string
	for _, panel := range dashboard.Panels {
		for _, target := range panel.Targets {
			wantExported(t, target.Expr)
			queries += target.Expr
		}
	}
	for _, variable := range dashboard.Templating.List {
		if variable.Type == "query" {
			wantExported(t, variable.Query)
		}
	}
	families, err := busyRegistry(t).Gather()
	must(t, err)
	for _, family := range families {
		if !strings.Contains(queries, family.GetName()) {
			t.Errorf("no panel shows %s", family.GetName())
		}
	}
}
