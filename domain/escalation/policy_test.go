package escalation_test

import (
	"testing"
	"time"

	"github.com/statusportal/portal/domain/escalation"
)

func (r *rig) reconfigure(change func(*escalation.Config)) {
	r.t.Helper()
	c := r.Config()
	change(&c)
	if err := r.Reconfigure(c); err != nil {
		r.t.Fatal(err)
	}
}

func TestBadPolicyChangesNothing(t *testing.T) {
	r := newRig(t, enforcing())
	if err := r.Reconfigure(escalation.Config{Mode: escalation.ModeOff}); err == nil || r.Config() != enforcing() {
		t.Errorf("Reconfigure = %v, and Config = %+v", err, r.Config())
	}
}

func TestRaisingTheRateCausesNoViolation(t *testing.T) {
	c := enforcing()
	c.Rate = 1
	r := newRig(t, c)
	r.wantAllowed("a", 300)
	r.reconfigure(func(c *escalation.Config) { c.Rate = 200 })
	r.wantAllowed("a", 400)
	r.wantMoves()
}

func TestLowerCapSparesOnlyThrottledPrincipalsAndOffNone(t *testing.T) {
	r := newRig(t, enforcing())
	for _, id := range principals(10) {
		r.verify(id, 1, ok)
	}
	r.verify("a", 100, invalid)
	r.reconfigure(func(c *escalation.Config) { c.MaxPrincipals = 1 })
	r.Advance()
	r.wantTracked(1)
	r.wantRefused("a", blocked, time.Minute)

	r.transitions = nil
	r.reconfigure(func(c *escalation.Config) { c.Rate = -1 })
	r.wantMoves("0s normal released")
	r.Advance()
	r.wantTracked(0)
}
