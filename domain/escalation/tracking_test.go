package escalation_test

import (
	"testing"
	"time"
)

func TestOnlyIdleNormalPrincipalsAreForgotten(t *testing.T) {
	c := enforcing()
	c.BlockDuration, c.SoftDuration = time.Hour, time.Hour
	r := newRig(t, c)
	r.verify("idle", 1, ok)
	r.verify("active", 1, ok)
	r.verify("soft", 50, invalid)
	r.verify("blocked", 100, invalid)

	r.advanceTo(10*time.Minute - 1)
	r.verify("active", 1, ok)
	r.wantTracked(4)
	r.advanceTo(10 * time.Minute)
	r.wantTracked(3)
	r.advanceTo(20 * time.Minute)
	r.wantTracked(2)
}

func TestAtTheCapTheIdlestNormalPrincipalGoes(t *testing.T) {
	c := enforcing()
	c.MaxPrincipals = 3
	r := newRig(t, c)
	r.verify("blocked", 100, invalid)
	r.verify("active", 1, invalid)
	r.now = time.Second
	r.verify("idle", 49, invalid)
	r.now = 2 * time.Second
	r.verify("active", 48, invalid)
	r.transitions = nil

	r.wantAllowed("newcomer", 1)
	r.wantTracked(3)
	r.verify("active", 1, invalid)
	r.verify("idle", 1, invalid)
	r.wantMoves("2s soft invalid_signature_rate")
	r.wantRefused("blocked", blocked, 58*time.Second)
}

func TestNewcomerIsUntrackedWhileAllAreAboveNormal(t *testing.T) {
	c := enforcing()
	c.MaxPrincipals = 1
	r := newRig(t, c)
	r.verify("a", 100, invalid)
	r.verify("b", 100, invalid)
	r.wantAllowed("b", 1000)
	r.wantRefused("a", blocked, time.Minute)

	r.now = 6 * time.Minute
	r.wantAllowed("b", 400)
	r.wantRefused("b", soft, 5*time.Millisecond)
	r.wantTracked(1)
}

func TestSurvivorsAreFoundAfterManyAreForgotten(t *testing.T) {
	c := enforcing()
	c.MinSamples, c.IdleTTL = 1, time.Second
	r := newRig(t, c)
	ids := principals(20_000)
	for i, id := range ids {
		r.verify(id, 1, ok)
		if i%2 == 0 {
			r.verify(id, 2, invalid)
		}
	}
	r.advanceTo(time.Second)
	r.wantTracked(len(ids) / 2)
	for i := 0; i < len(ids); i += 2 {
		r.wantRefused(ids[i], blocked, 59*time.Second)
	}
}
