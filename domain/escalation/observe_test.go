package escalation_test

import (
	"testing"
	"time"

	"github.com/statusportal/portal/domain/sigobserve"
)

func TestRatios(t *testing.T) {
	forged, failing := []string{"0s soft invalid_signature_rate"}, []string{"0s soft error_rate"}
	for _, tt := range []struct {
		name    string
		traffic func(*rig)
		want    []string
	}{
		{"below minSamples", func(r *rig) { r.verify("a", 49, invalid) }, nil},
		{"at minSamples", func(r *rig) { r.verify("a", 50, invalid) }, forged},
		{"invalid below threshold", func(r *rig) { r.verify("a", 41, ok); r.verify("a", 10, invalid) }, nil},
		{"invalid at threshold", func(r *rig) { r.verify("a", 40, ok); r.verify("a", 10, invalid) }, forged},
		{"invalid over verify alone", func(r *rig) { r.sign("a", 49, ok); r.verify("a", 1, invalid) }, forged},
		{"errors below threshold", func(r *rig) { r.verify("a", 26, ok); r.sign("a", 25, broken) }, nil},
		{"errors at threshold", func(r *rig) { r.verify("a", 25, ok); r.sign("a", 25, broken) }, failing},
		{"invalid comes first", func(r *rig) { r.verify("a", 20, invalid); r.sign("a", 30, broken) }, forged},
		{"a success is not judged", func(r *rig) { r.verify("a", 49, invalid); r.verify("a", 9, ok) }, nil},
		{"throttled is no sample", func(r *rig) {
			r.verify("a", 1, sigobserve.OutcomeThrottled)
			r.verify("a", 49, invalid)
		}, nil},
		{"escalation is no sample", func(r *rig) {
			r.Observe(sigobserve.Event{Op: sigobserve.OpEscalation, Principal: "a", Outcome: ok})
			r.verify("a", 49, invalid)
		}, nil},
		{"a transition empties the window", func(r *rig) { r.verify("a", 99, invalid) }, forged},
		{"a violation at soft blocks", func(r *rig) { r.sign("a", 100, broken) }, []string{"0s soft error_rate", "0s blocked error_rate"}},
	} {
		t.Run(tt.name, func(t *testing.T) {
			r := newRig(t, enforcing())
			tt.traffic(r)
			r.wantMoves(tt.want...)
		})
	}
}

func TestThresholdAboveOneIsOff(t *testing.T) {
	c := enforcing()
	c.ErrorRateThreshold, c.InvalidSignatureRateThreshold = 1.01, 1.01
	r := newRig(t, c)
	r.verify("a", 100, invalid)
	r.sign("b", 100, broken)
	r.wantMoves()
}

func TestWindowSlidesInSixSteps(t *testing.T) {
	r := newRig(t, enforcing())
	r.verify("a", 49, invalid)
	r.now = 10*time.Second - 1
	r.verify("b", 49, invalid)
	r.now++
	r.verify("c", 49, invalid)

	r.now = time.Minute - 1
	r.verify("a", 1, invalid)
	r.wantMoves("59.999999999s soft invalid_signature_rate")
	r.now++
	r.verify("b", 1, invalid)
	r.wantMoves()
	r.verify("c", 1, invalid)
	r.wantMoves("1m0s soft invalid_signature_rate")
}

func TestFailuresFromBeforeALevelWasLoweredDoNotCount(t *testing.T) {
	r := newRig(t, enforcing())
	forgeAt := func(at time.Duration) {
		for range 100 {
			r.ObserveAt(verification("a", invalid), origin().Add(at))
		}
	}
	r.now = time.Second
	forgeAt(0)
	r.wantMoves("1s soft invalid_signature_rate", "1s blocked invalid_signature_rate")

	r.now = 62 * time.Second
	forgeAt(time.Minute)
	r.wantMoves("1m1s soft block_expired")

	r.Release("a")
	forgeAt(r.now - 1)
	r.wantMoves("1m2s normal released")
	forgeAt(r.now)
	r.wantMoves("1m2s soft invalid_signature_rate", "1m2s blocked invalid_signature_rate")
}
