package sigreport_test

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/statusportal/portal/domain/escalation"
	"github.com/statusportal/portal/domain/sigobserve"
	"github.com/statusportal/portal/domain/sigreport"
)

func TestObservedUndoesFrom(t *testing.T) {
	want := sigobserve.Event{
		Op: sigobserve.OpGetSigner, Principal: "0a1", Role: sigobserve.RoleIssuer, Outcome: sigobserve.OutcomeOK,
		Duration: 1234567, Metered: true, Path: sigobserve.PathRouted, Cache: sigobserve.CacheMiss,
	}
	if got := sigreport.From(want, noon()).Observed(); got != want {
		t.Errorf("Observed = %+v, want %+v", got, want)
	}
}

func TestFromLetsNothingPrivateOrRefusableThrough(t *testing.T) {
	got := sigreport.From(sigobserve.Event{
		Op: sigobserve.OpSign, Principal: "CN=alice", Role: "alice", Path: "alice", Cache: "alice", Duration: -time.Second,
		Err: errors.New("login with password=hunter2hunter2 failed" + strings.Repeat(" again", 1000)),
	}, noon())
	data, _ := json.Marshal(got)
	if text := string(data); strings.Contains(text, "alice") || strings.Contains(text, "hunter2") || len(text) > 500 {
		t.Errorf("From = %s", text)
	}
	if err := got.Validate(); err != nil || got.Observed().Outcome != sigobserve.OutcomeError || got.Observed().Err == nil {
		t.Errorf("From = %+v: %v", got, err)
	}
}

func TestVerdictsHaveTheirPublishedForm(t *testing.T) {
	at := noon().Truncate(time.Second)
	verdicts := sigreport.Verdicts{
		Source: "pay", Policy: escalation.DefaultConfig(), Now: at,
		Principals: []sigreport.Standing{{Source: "pay", Principal: "a", Level: "soft", Reason: "rate", Since: at, Until: at}},
		Releases:   []sigreport.Release{{Principal: "b", At: at}},
	}
	want := strings.ReplaceAll(`{"source":"pay","policy":{"mode":"monitor","rate":200,"burst":400,"window":"1m0s",`+
		`"minSamples":50,"errorRateThreshold":0.5,"invalidSignatureRateThreshold":0.2,"quotaReductionFactor":0.25,`+
		`"softDuration":"5m0s","blockDuration":"1m0s","deescalateAfter":"5m0s","idleTTL":"10m0s","maxPrincipals":1000000},`+
		`"principals":[{"source":"pay","principal":"a","level":"soft","reason":"rate","since":@,"until":@}],`+
		`"releases":[{"principal":"b","at":@}],"now":@}`, "@", `"2026-01-02T12:00:00Z"`)
	if got, err := json.Marshal(verdicts); err != nil || string(got) != want {
		t.Errorf("Marshal = %s, %v\nwant      %s", got, err, want)
	}
	var back sigreport.Verdicts
	if err := json.Unmarshal([]byte(want), &back); err != nil || back.Policy != verdicts.Policy {
		t.Errorf("the policy came back as %+v, %v", back.Policy, err)
	}
}
