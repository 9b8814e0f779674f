package status_test

import (
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/statusportal/portal/domain/status"
)

func TestJSONFieldNames(t *testing.T) {
	p := newPortal(t, pause("trading"), openWindow())
	situation := p.situation()
	situation.Diagnostics = []status.Diagnostic{{ID: "store"}}
	view, operator := situation.Public, situation.Operator("")

	const public = "state httpStatusCode summary generatedAt updatedAt revision stale retryAfterSeconds " +
		"maintenanceWindow maintenanceWindows scopes pausedScopes components capabilities incidents"
	tests := []struct {
		value  any
		fields string
	}{
		{view, public},
		{view.MaintenanceWindow, "id blocking active publicMessage scheduledStartAt estimatedEndAt affectedScopes"},
		{view.PausedScopes[0], "scope label state publicReason expiresAt"},
		{view.Components["api"], "id label state impact message updatedAt"},
		{view.Banner(), "visible state severity badgeText title message retryAfterSeconds dismissible capabilities"},
		{view.Update(status.Paused), "event payload"},
		{view.Update(status.Paused).Payload, "previousState currentState publicStatus uiContract"},
		{operator, public + " rawStateSources activePauses dependencyDiagnostics backgroundPath stateHistory runbook"},
		{operator.RawStateSources, "maintenanceOverrideActive activePauseScopes manualDegradedComponents readinessStatus dependencyStatus backgroundWorkerMode"},
		{operator.ActivePauses[0], "scope reason activatedBy activatedByRole activatedAt expiresAt environment"},
		{operator.DependencyDiagnostics[0], "id state criticality latencyMs checkedAt sanitizedTarget configKeys error remediation"},
		{status.ConfigKey{}, "key configured"},
		{operator.BackgroundPath, "mode deferredScopes activeBackoffMultiplier"},
		{operator.StateHistory[0], "fromState toState trigger changedAt actorId actorName publicSummary operatorNote"},
		{operator.Runbook, "currentState verificationSteps rollbackAndRecoverySteps edgeCaseWarnings"},
		{status.Job{Scope: "defi", EssentialRecovery: true}, "jobType scope isEssentialRecovery"},
		{status.JobDecision{}, "decision jobType resolvedScope state backoffMultiplier delayMs retryAfterSeconds reason"},
	}
	for _, tt := range tests {
		got := maps.Keys(fromJSON[map[string]any](t, toJSON(t, tt.value)))
		equal(t, "fields", slices.Sorted(got), slices.Sorted(strings.FieldsSeq(tt.fields)))
	}
}

func TestTimesAreInUTC(t *testing.T) {
	zone := time.FixedZone("", 2*60*60)
	p := &portal{tb: t, catalog: status.BuiltinCatalog(), now: epoch.In(zone)}
	p.do(alice, pauseUntil("trading", minute(5).In(zone)))
	p.do(alice, window(minute(10).In(zone), minute(20).In(zone)))
	p.do(alice, status.DeclareDegradation{Component: "api", EstimatedRecoveryAt: minute(5).In(zone)})
	if encoded := toJSON(t, p.situation().Operator("")); strings.Contains(encoded, "+02:00") {
		t.Errorf("a time has an offset: %s", encoded)
	}
}

func TestUpdate(t *testing.T) {
	view := newPortal(t, pause("trading")).view()
	equal(t, "update", view.Update(status.Degraded), status.Update{
		Event:   "system:status:update",
		Payload: status.StateChanged{PreviousState: "degraded", CurrentState: "paused", PublicStatus: view, UIContract: view.Banner()},
	})
}
