package escalation_test

import (
	"testing"
	"time"
)

func TestEmptyBucketRefusesAndLeadsToAFullReducedOne(t *testing.T) {
	r := newRig(t, enforcing())
	r.wantAllowed("a", 400)
	r.wantMoves()
	r.wantRefused("a", soft, 5*time.Millisecond)
	r.wantMoves("0s soft rate")
	r.wantAllowed("b", 400)

	r.wantAllowed("a", 100)
	r.now = 20*time.Millisecond - 1
	r.wantRefused("a", soft, 1)
	r.now++
	r.wantAllowed("a", 1)
}

func TestBucketRefillsAtTheRateUpToTheBurst(t *testing.T) {
	r := newRig(t, enforcing())
	r.wantAllowed("a", 400)
	r.wantAllowed("b", 400)
	r.now = time.Second
	r.wantAllowed("a", 200)
	r.wantRefused("a", soft, 5*time.Millisecond)
	r.now = time.Minute
	r.wantAllowed("b", 400)
	r.wantRefused("b", soft, 5*time.Millisecond)
}

func TestBurstIsRaisedToRate(t *testing.T) {
	c := enforcing()
	c.Burst = 1
	r := newRig(t, c)
	r.wantAllowed("a", 200)
	r.wantRefused("a", soft, 5*time.Millisecond)
}

func TestReducedBucketHoldsAtLeastOneToken(t *testing.T) {
	c := enforcing()
	c.Rate, c.Burst = 1, 1
	r := newRig(t, c)
	r.verify("a", 50, invalid)
	r.wantAllowed("a", 1)
	r.wantRefused("a", soft, 4*time.Second)
}

func TestEmptyBucketBlocksOnlyAfterSoftDuration(t *testing.T) {
	r := newRig(t, enforcing())
	r.verify("a", 50, invalid)
	r.now = 5*time.Minute - 1
	r.wantAllowed("a", 100)
	r.wantRefused("a", soft, 20*time.Millisecond)
	r.now++
	r.wantRefused("a", blocked, time.Minute)
	r.wantMoves("0s soft invalid_signature_rate", "5m0s blocked rate")
}

func TestEmptyPrincipalIsNeverTracked(t *testing.T) {
	r := newRig(t, enforcing())
	r.verify("", 100, invalid)
	r.wantAllowed("", 1000)
	r.wantTracked(0)
}

func TestClockThatGoesBackStandsStill(t *testing.T) {
	r := newRig(t, enforcing())
	r.verify("a", 100, invalid)
	r.now = -time.Hour
	r.wantRefused("a", blocked, time.Minute)
}

func TestKnownPrincipalAllocatesNothing(t *testing.T) {
	c := enforcing()
	c.MinSamples, c.Burst = 1000, 1000
	e := newEngine(t, c)
	allocations := testing.AllocsPerRun(100, func() {
		if err := e.Allow("a"); err != nil {
			t.Fatal(err)
		}
		e.Observe(verification("a", ok))
		e.Observe(verification("a", invalid))
	})
	if allocations != 0 {
		t.Errorf("allocations = %v, want 0", allocations)
	}
}
