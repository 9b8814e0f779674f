package probe_test

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"log/slog"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/statusportal/portal/domain/redact"
	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/probe"
	"github.com/statusportal/portal/internal/testenv"
)

func TestAClosedPortGivesNoCredentialAway(t *testing.T) {
	address, secret := testenv.FreeAddress(t), rand.Text()
	spec := specFor(fmt.Sprintf("http://monitor:%[1]s@%[2]s/hooks/%[1]s?token=%[1]s#%[1]s", secret, address))
	spec.Remediation, spec.FailAfter = "Ask the web team.", 2
	var log bytes.Buffer
	r := newRig(probe.Options{
		Logger:   slog.New(slog.NewTextHandler(&log, nil)),
		Redactor: func() *redact.Redactor { return redact.New(redact.Known{Secrets: spec.Secrets()}) },
	}, spec)

	undamped := r.refresh(t)
	outcome{status.Healthy, "the connection was refused", "Ask the web team.\nNothing listens"}.check(t, undamped)
	got := r.refresh(t)
	if want := "http://" + address + "/hooks/[REDACTED]"; got.SanitizedTarget != want {
		t.Errorf("the target shows as %s, want %s", got.SanitizedTarget, want)
	}
	got.SanitizedTarget = ""
	encoded, err := json.Marshal(got)
	if err != nil || !strings.Contains(string(encoded), `"configKeys":[]`) || !strings.Contains(log.String(), "refused") {
		t.Errorf("the diagnostic is %s, %v, and the log %s", encoded, err, &log)
	}
	shown := fmt.Sprintf("%s %s %+v", encoded, &log, spec)
	for _, private := range []string{secret, "127.0.0.1", "monitor"} {
		if strings.Contains(shown, private) {
			t.Errorf("%s shows in %s", private, shown)
		}
	}
}

func TestAServersOwnErrorIsRedacted(t *testing.T) {
	secret := rand.Text()
	spec := specFor(testenv.PostgresDatabase(t))
	spec.Query = "SELECT '" + secret + "'::int"
	options := probe.Options{Redactor: func() *redact.Redactor { return redact.New(redact.Known{Secrets: []string{secret}}) }}
	down(`integer: "[REDACTED]"`, "query failed").check(t, newRig(options, spec).refresh(t))
}

func TestDependenciesThatCannotBeProbed(t *testing.T) {
	secret := rand.Text()
	unset := []status.ConfigKey{{Key: "DB_HOST", Configured: true}, {Key: "DB_PASSWORD"}}
	tests := []struct {
		target      string
		keys        []status.ConfigKey
		criticality status.Criticality
		want        outcome
	}{
		{"heartbeat", unset, status.Critical, outcome{status.Misconfigured, "not set", "Set DB_PASSWORD in"}},
		{"heartbeat", unset, status.Optional, outcome{status.Disabled, "", "Set DB_PASSWORD in"}},
		{secret, nil, status.Optional, outcome{status.Misconfigured, "scheme", "Correct the target"}},
		{"postgres://app:1/" + secret + "@db.test", nil, status.Critical, outcome{status.Misconfigured, "percent-encoded", ""}},
		{"redis://cache.test/" + secret, nil, status.Critical, outcome{status.Misconfigured, "database number", ""}},
	}
	for _, test := range tests {
		spec := specFor(test.target)
		spec.ConfigKeys, spec.Criticality, spec.FailAfter = test.keys, test.criticality, 3
		r := newRig(probe.Options{}, spec)
		r.wantChanges(t, test.want.state)

		got := r.refresh(t)
		test.want.check(t, got)
		if encoded, err := json.Marshal(got); err != nil || strings.Contains(string(encoded), secret) || len(got.Recent) > 0 {
			t.Errorf("the diagnostic is %s, %v, with the samples %v", encoded, err, got.Recent)
		}
	}
}

func TestRecentHoldsTheLastSixtyAndNeverChanges(t *testing.T) {
	site, code := serveCode(t)
	r := newRig(probe.Options{}, specFor(site))
	for range 59 {
		r.refresh(t)
	}
	earlier := r.refresh(t).Recent
	copied := slices.Clone(earlier)

	code.Store(http.StatusBadGateway)
	later := r.refresh(t).Recent
	if len(later) != 60 || !slices.Equal(later[:59], copied[1:]) || !later[59].Failed {
		t.Errorf("after %v came %v", copied, later)
	}
	if !slices.Equal(earlier, copied) {
		t.Error("samples that had been handed out were changed")
	}
}
