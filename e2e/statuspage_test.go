package e2e

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/testenv"
)

type statuspageEvent struct {
	ID, Name, Status string
	StartedAt        string                  `json:"started_at"`
	Updates          []struct{ Body string } `json:"incident_updates"`
}

type statuspageAnswer struct {
	Page         struct{ Name string }
	Status       struct{ Indicator string }
	Components   []struct{ ID, Status string }
	Incidents    []statuspageEvent
	Maintenances []statuspageEvent `json:"scheduled_maintenances"`
}

// readWithStatuspageJS returns what the npm client gets from each of its methods that is named.
func (p *portal) readWithStatuspageJS(methods ...string) map[string]statuspageAnswer {
	p.t.Helper()
	if _, err := os.Stat(filepath.Join(moduleRoot, "node_modules", "statuspage.js")); errors.Is(err, fs.ErrNotExist) {
		testenv.Missing(p.t, "statuspage.js (npm ci)")
	}
	node := exec.Command(testenv.Program(p.t, "node"), append([]string{"testdata/statuspage_client.js", p.url("")}, methods...)...)
	node.Env = []string{} // The client would follow a proxy variable.
	return decode[map[string]statuspageAnswer](p.t, output(p.t, node))
}

func TestAStatuspageClientReadsThePortal(t *testing.T) {
	t.Parallel()
	p := startPortal(t, configured("page: {title: Acme, timezone: Asia/Kolkata}\ncomponents: [{id: api}, {id: site}]"))
	opened := p.asAdmin(http.MethodPost, "/incidents", fields{
		"title": "Q&A is slow", "message": "**Found** it: p99 > 2s", "impact": "major", "components": []string{"api"},
		"startedAt": "2024-05-06T07:08:09Z",
	})
	if opened.code != http.StatusCreated {
		t.Fatalf("opening an incident gave %d: %s", opened.code, opened.body)
	}
	p.change("/status/maintenance", fields{"reason": "New disks", "scheduledStartAt": fromNow(time.Hour), "estimatedEndAt": fromNow(2 * time.Hour)})
	p.change("/status/maintenance", fields{"reason": "New cables", "blocking": false})

	const slow = " Q&A is slow/investigating"
	want := map[string]string{
		"summary":                       "minor [{api partial_outage} {site operational}]" + slow + " New disks/scheduled New cables/in_progress",
		"status":                        "minor []",
		"components":                    " [{api partial_outage} {site operational}]",
		"allIncidents":                  " []" + slow,
		"unresolvedIncidents":           " []" + slow,
		"allScheduledMaintenances":      " [] New disks/scheduled New cables/in_progress",
		"upcomingScheduledMaintenances": " [] New disks/scheduled",
		"activeScheduledMaintenances":   " [] New cables/in_progress",
	}
	answers := p.readWithStatuspageJS(slices.Collect(maps.Keys(want))...)
	for method, want := range want {
		answer := answers[method]
		got := fmt.Sprint(answer.Status.Indicator, " ", answer.Components)
		for _, event := range slices.Concat(answer.Incidents, answer.Maintenances) {
			got += " " + event.Name + "/" + event.Status
		}
		if got != want || answer.Page.Name != "Acme" {
			t.Fatalf("%s gave %q of the page %q, want %q", method, got, answer.Page.Name, want)
		}
	}
	if got := answers["allIncidents"].Incidents[0]; got.StartedAt != "Date(2024-05-06T07:08:09.000Z)" || got.Updates[0].Body != "Found it: p99 > 2s" {
		t.Errorf("the client read %+v", got)
	}
}

func TestImportingBesideARunningPortal(t *testing.T) {
	t.Parallel()
	saved, err := filepath.Abs(filepath.Join(moduleRoot, "internal", "statuspage", "testdata"))
	must(t, err)
	onEachDatabase(t, func(t *testing.T, with setup) {
		first := startPortal(t, with)
		output(t, first.command("import", "statuspage", saved))
		view := first.waitForView("the components and the maintenance show", func(view status.PublicView) bool {
			return view.Components["pay000000001"].Label == "支付 API" && len(view.MaintenanceWindows) == 1
		})
		if view.State != status.Operational || view.MaintenanceWindows[0].Blocking {
			t.Errorf("after the import the status is %+v", view)
		}

		// A portal's API is a source like any other.
		second := startPortal(t, setup{})
		output(t, second.command("import", "statuspage", first.url("/")))
		for _, p := range []*portal{first, second} {
			for route, want := range map[string]string{
				"/incidents/old000000001":             "Faxes are late",
				"/api/v2/components.json":             `"id":"asia00000001","name":"Asia: APIs"`,
				"/api/v2/incidents.json":              `"started_at":"2020-03-01T10:00:00.250+01:00"`,
				"/api/v2/scheduled-maintenances.json": `"scheduled_until":"2099-01-01T04:00:00.000+01:00"`,
			} {
				testenv.WaitUntil(t, route+" has "+want, func() bool { return strings.Contains(p.get(route).body, want) })
			}
		}
	})
}
